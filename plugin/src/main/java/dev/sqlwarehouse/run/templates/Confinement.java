package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.diagnostic.Excerpt;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Keeps users' own statements within a sandbox. It lets through only those of which it can tell that they write nowhere else.
 *
 * @param schemas the sandbox's, in lower case; empty where the warehouse is no sandbox
 */
public record Confinement(Set<String> schemas, Log log) {
    public static final Confinement NONE = new Confinement(Set.of(), (level, message) -> {});

    private static final Set<String> WITHOUT_WRITES =
            Set.of("set", "reset", "begin", "start", "commit", "rollback", "show", "describe");
    private static final Set<String> ON_ROWS =
            Set.of("select", "with", "values", "from", "(", "insert", "update", "delete", "merge");
    private static final Set<String> ON_OBJECTS = Set.of(
            "create",
            "alter",
            "drop",
            "truncate",
            "comment",
            "grant",
            "revoke",
            "analyze",
            "vacuum",
            "cluster",
            "reindex");
    private static final Set<String> TYING = Set.of("inherit", "inherits", "references", "partition");
    private static final Set<String> BEFORE_PARENTHESIS = Set.of(
            "select",
            "from",
            "join",
            "where",
            "and",
            "or",
            "not",
            "in",
            "exists",
            "as",
            "on",
            "using",
            "values",
            "over",
            "filter",
            "when",
            "then",
            "else",
            "by",
            "all",
            "any",
            "union",
            "conflict",
            "insert",
            "set",
            "numeric",
            "decimal",
            "varchar",
            "timestamp",
            "set_config",
            "setseed");

    public boolean isSandbox() {
        return !schemas.isEmpty();
    }

    public void tellLeftOut(String sql, Location place) {
        String shown = Excerpt.of(sql.strip().replaceAll("\\s+", " "), 100);
        log.warn(new Problem(place, "this was left out, since it may write outside the sandbox: " + shown, "")
                .toString());
    }

    public boolean holds(String sql) {
        List<Token> statement = new ArrayList<>();
        for (Token token : isSandbox() ? SqlScanner.tokens(sql + "\n;") : List.<Token>of()) {
            if (!token.is(";")) {
                statement.add(token);
            } else if (statement.isEmpty() || staysInside(statement)) {
                statement.clear();
            } else {
                return false;
            }
        }
        return statement.isEmpty();
    }

    private boolean staysInside(List<Token> tokens) {
        String verb = tokens.get(0).name();
        if (WITHOUT_WRITES.contains(verb)) {
            return tokens.stream().noneMatch(token -> token.is("global"));
        }
        if (ON_ROWS.contains(verb)) {
            return writesRowsInside(tokens);
        }
        // What follows the AS of a CREATE is read, and may lie anywhere.
        List<Token> head = tokens.stream()
                .takeWhile(token -> !verb.equals("create") || !token.is("as"))
                .toList();
        return ON_OBJECTS.contains(verb)
                && namesOnlyItsOwn(head)
                && writesRowsInside(tokens.subList(head.size(), tokens.size()));
    }

    private boolean writesRowsInside(List<Token> tokens) {
        for (int at = 0; at < tokens.size(); at++) {
            String word = wordAt(tokens, at);
            boolean writes = word.equals("into")
                    || (word.equals("from") && wordAt(tokens, at - 1).equals("delete"))
                    || (word.equals("update")
                            && !wordAt(tokens, at + 1).equals("set")
                            && !wordAt(tokens, at - 1).equals("for"));
            if (writes) {
                List<String> table = nameAt(tokens, at + (wordAt(tokens, at + 1).equals("only") ? 2 : 1));
                if (table.size() < 2 || !schemas.contains(table.get(table.size() - 2))) {
                    return false;
                }
                at += 2 * table.size() - 1;
            } else if (tokens.get(at).isName()
                    && at + 1 < tokens.size()
                    && tokens.get(at + 1).is("(")
                    && !isHarmless(tokens, at)) {
                return false;
            }
        }
        return true;
    }

    /** A function of the user's own may write anywhere. */
    private static boolean isHarmless(List<Token> tokens, int call) {
        String name = tokens.get(call).name();
        return (call == 0 || !tokens.get(call - 1).is("."))
                && !name.equals("nextval")
                && (KnownFunctions.isKnown(name)
                        || BEFORE_PARENTHESIS.contains(name)
                        || wordAt(tokens, call - 1).equals("as"));
    }

    private boolean namesOnlyItsOwn(List<Token> tokens) {
        boolean namesOne = Set.of("temp", "temporary").contains(wordAt(tokens, 1));
        for (int at = 0; at < tokens.size(); at++) {
            List<String> name = nameAt(tokens, at);
            if (wordAt(tokens, at).equals("schema")) {
                int next = at + 1;
                while (Set.of("if", "not", "exists").contains(wordAt(tokens, next))) {
                    next++;
                }
                List<String> schema = nameAt(tokens, next);
                at = next + 2 * schema.size() - 2;
                if (schema.isEmpty()
                        || !schemas.contains(schema.get(schema.size() - 1))
                        || (at + 1 < tokens.size() && tokens.get(at + 1).is(","))) {
                    return false;
                }
                namesOne = true;
            } else if (name.size() > 1) {
                // A column's name has its table's before it.
                int fromTheEnd = wordAt(tokens, at - 1).equals("column") && name.size() > 2 ? 3 : 2;
                if (!schemas.contains(name.get(name.size() - fromTheEnd))) {
                    return false;
                }
                namesOne = true;
                at += 2 * name.size() - 2;
            }
        }
        return namesOne && !namesAnother(tokens);
    }

    /** Such a table may have no schema in its name. */
    private static boolean namesAnother(List<Token> tokens) {
        return (Set.of("drop", "truncate").contains(wordAt(tokens, 0))
                        && tokens.stream().anyMatch(token -> token.is(",")))
                || IntStream.range(0, tokens.size())
                        .anyMatch(at -> TYING.contains(wordAt(tokens, at))
                                && nameAt(tokens, at + 1).size() < 2);
    }

    private static String wordAt(List<Token> tokens, int at) {
        return at >= 0 && at < tokens.size() && tokens.get(at).kind() == Token.Kind.WORD
                ? tokens.get(at).name()
                : "";
    }

    private static List<String> nameAt(List<Token> tokens, int start) {
        List<String> parts = new ArrayList<>();
        for (int at = start;
                at < tokens.size()
                        && tokens.get(at).isName()
                        && (at == start || tokens.get(at - 1).is("."));
                at += 2) {
            parts.add(tokens.get(at).name());
        }
        return parts;
    }
}
