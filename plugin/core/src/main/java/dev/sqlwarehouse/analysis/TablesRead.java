package dev.sqlwarehouse.analysis;

import dev.sqlwarehouse.sql.HoleBinder;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.util.TablesNamesFinder;

/** Finds the tables that a query names. */
public final class TablesRead {
    /** Schema (empty if not given) and name are in lower case; {@code written} is the query's own spelling. */
    public record Table(String schema, String name, String written) {}

    private TablesRead() {}

    /**
     * Returns the tables with one of the {@code names}, except those spelt as in {@code known}. Of a query that cannot be
     * parsed, only those with a schema are found.
     */
    public static List<Table> among(String sql, Set<String> names, Set<String> known) {
        // Parsing is slow, and almost no query has a candidate.
        if (!hasCandidate(sql, names, known)) {
            return List.of();
        }
        return Stream.concat(qualified(sql), Parser.parse(sql).map(TablesRead::tableNames).orElse(Set.of()).stream())
                .distinct()
                .filter(written -> !known.contains(written))
                .sorted()
                .map(TablesRead::table)
                .filter(table -> names.contains(table.name()))
                .toList();
    }

    private static Set<String> tableNames(Statement query) {
        try {
            return new TablesNamesFinder<Void>().getTables(query);
        } catch (UnsupportedOperationException unreadable) {
            return Set.of();
        }
    }

    private static Table table(String written) {
        List<String> parts = SqlScanner.tokens(written).stream()
                .filter(Token::isName)
                .map(Token::name)
                .toList();
        int count = parts.size();
        return new Table(count > 1 ? parts.get(count - 2) : "", count > 0 ? parts.get(count - 1) : "", written);
    }

    private static boolean hasCandidate(String sql, Set<String> names, Set<String> known) {
        List<Token> tokens = SqlScanner.tokens(sql);
        Set<String> ctes = new HashSet<>();
        for (int index = 1; index < tokens.size(); index++) {
            if (index + 2 < tokens.size()
                    && tokens.get(index + 1).is("as")
                    && tokens.get(index + 2).is("(")) {
                ctes.add(tokens.get(index).name());
            }
            int last = lastPart(tokens, index);
            Token before = tokens.get(index - 1);
            boolean tablePosition = before.is("from")
                    || before.is("join")
                    || ((before.is(",") || before.is("(") || before.is("only")) && last > index);
            if (!tablePosition) {
                continue;
            }
            String name = tokens.get(last).name();
            if (names.contains(name)
                    && !(last == index && ctes.contains(name))
                    && !known.contains(sql.substring(
                            tokens.get(index).start(), tokens.get(last).end()))) {
                return true;
            }
        }
        return false;
    }

    /** Returns the names, in lower case and without their schemas, that stand where a table, a function or a type may. It needs no parser. */
    public static Set<String> objectNames(String sql) {
        List<Token> tokens = SqlScanner.tokens(sql);
        BitSet startsTable = HoleBinder.tablePositions(tokens);
        Set<String> names = new HashSet<>();
        for (int first = 0; first < tokens.size(); first++) {
            int last = lastPart(tokens, first);
            String before = first == 0 ? "" : tokens.get(first - 1).name();
            String after = last + 1 < tokens.size() ? tokens.get(last + 1).name() : "";
            boolean called = after.equals("(")
                    && !Set.of(
                                    "in", "as", "from", "join", "exists", "on", "and", "or", "not", "over", "values",
                                    "select")
                            .contains(tokens.get(last).name());
            if (tokens.get(last).isName()
                    && (startsTable.get(first)
                            || called
                            || before.equals(":")
                            || (before.equals("as") && after.equals(")")))) {
                names.add(tokens.get(last).name());
            }
        }
        names.remove("select");
        return names;
    }

    private static Stream<String> qualified(String sql) {
        List<Token> tokens = SqlScanner.tokens(sql);
        return HoleBinder.tablePositions(tokens).stream()
                .filter(first -> lastPart(tokens, first) > first)
                .mapToObj(first -> sql.substring(
                        tokens.get(first).start(),
                        tokens.get(lastPart(tokens, first)).end()));
    }

    private static int lastPart(List<Token> tokens, int first) {
        int last = first;
        while (last + 2 < tokens.size() && tokens.get(last + 1).is(".")) {
            last += 2;
        }
        return last;
    }
}
