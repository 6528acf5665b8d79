package dev.sqlwarehouse.engine.duckdb;

import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Makes the relative paths in a statement start at the project's folder. DuckDB would start them at the process's, which a JVM
 * cannot change, and its {@code file_search_path} serves only reads that find nothing there.
 */
record RelativePaths(Path base) {
    private static final Pattern READER =
            Pattern.compile("read_(csv|json|ndjson|parquet|text|blob|xlsx|duckdb)\\w*|parquet_\\w+|sniff_csv|glob");
    private static final Pattern DATA_FILE =
            Pattern.compile("(?is)'.*\\.(csv|tsv|json|jsonl|ndjson|parquet)(\\.gz|\\.zst)?'");
    private static final Pattern NOT_RELATIVE = Pattern.compile("(?s)'([/\\\\~:']|\\w+:).*");
    private static final Set<String> WITH_A_FROM_OF_THEIR_OWN = Set.of("extract", "overlay", "substring", "trim");

    String resolvedIn(String sql) {
        if (sql.indexOf('\'') < 0 || (base.equals(Path.of("").toAbsolutePath()) && !isKept(sql))) {
            return sql;
        }
        List<Token> tokens = SqlScanner.tokens(sql);
        var resolved = new StringBuilder();
        // This has the word before each open parenthesis, and first that which starts the statement.
        Deque<String> within = new ArrayDeque<>();
        var inFrom = new BitSet();
        int copied = 0;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            if (token.is("from")
                    || token.is("select")
                    || token.is("set")
                    || (token.kind() == Token.Kind.WORD && Token.CLAUSES.contains(token.name()))) {
                inFrom.set(
                        Math.max(1, within.size()),
                        token.is("from")
                                && (inFrom.get(within.size())
                                        || (!word(tokens, index - 1).equals("distinct")
                                                && !WITH_A_FROM_OF_THEIR_OWN.contains(String.valueOf(within.peek())))));
            }
            if (token.is(";")) {
                within.clear();
                inFrom.clear();
            } else if (within.isEmpty()) {
                within.push(token.name());
            } else if (token.is("(") || token.is("[")) {
                boolean startsTable = startsTable(tokens, index - 1, inFrom.get(within.size()));
                within.push(
                        token.is("[")
                                ? within.element()
                                : startsTable || !word(tokens, index - 1).equals("glob")
                                        ? word(tokens, index - 1)
                                        : "");
                inFrom.clear(within.size());
            } else if ((token.is(")") || token.is("]")) && within.size() > 1) {
                within.pop();
            } else if (token.text().startsWith("'")
                    && !NOT_RELATIVE.matcher(token.text()).matches()
                    && isPath(tokens, index, within, inFrom.get(within.size()))) {
                boolean pattern = within.size() > 1
                        || !Set.of("attach", "copy", "export", "import").contains(within.element());
                resolved.append(sql, copied, token.start() + 1).append(prefix(pattern));
                copied = token.start() + 1;
            }
        }
        return resolved.append(sql, copied, sql.length()).toString();
    }

    private static boolean isPath(List<Token> tokens, int index, Deque<String> within, boolean inFrom) {
        String before = word(tokens, index - 1);
        if (within.size() == 1
                && switch (within.element()) {
                    case "attach" ->
                        Set.of("attach", "database", "exists", "replace").contains(before);
                    case "copy" -> before.equals("to") || before.equals("from");
                    case "export", "import" -> before.equals("database") || before.equals("to");
                    default -> false;
                }) {
            return true;
        }
        if (within.size() > 1 && READER.matcher(within.element()).matches()) {
            int first = index;
            while (word(tokens, first - 1).equals(",") && tokens.get(first - 2).kind() == Token.Kind.STRING) {
                first -= 2;
            }
            return before.equals("(")
                    || (word(tokens, first - 1).equals("[")
                            && word(tokens, first - 2).equals("("));
        }
        return startsTable(tokens, index, inFrom)
                && DATA_FILE.matcher(tokens.get(index).text()).matches();
    }

    private static boolean startsTable(List<Token> tokens, int index, boolean inFrom) {
        return inFrom
                && Set.of("from", "join", ",").contains(word(tokens, index - 1))
                && !word(tokens, index - 2).equals("distinct");
    }

    /** A view is read later, perhaps from another folder. One that may show its files' names keeps them as they were written. */
    private static boolean isKept(String sql) {
        return sql.matches("(?is)create (or replace )?view .*")
                && !sql.matches("(?is).*(filename|glob|read_text|read_blob).*");
    }

    private static String word(List<Token> tokens, int index) {
        return index < 0 ? "" : tokens.get(index).name();
    }

    private String prefix(boolean inPattern) {
        String folder = Utf8Paths.text(base).replace("'", "''") + "/";
        return inPattern ? folder.replaceAll("[*?\\[]", "[$0]") : folder;
    }
}
