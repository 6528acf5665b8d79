package dev.sqlwarehouse.analysis.effects;

import dev.sqlwarehouse.analysis.effects.Effect.Kind;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import java.util.List;
import java.util.Set;

/** Finds the writes and the calls in a query, in a statement that changes rows, or in an expression. */
final class RowEffects {
    private static final Set<String> BEFORE_PARENTHESIS = Set.of("""
        select from join where and or not in exists as on using values over filter when then else by all any some union \
        intersect except conflict insert set having distinct lateral between like ilike is array materialized group sets \
        limit offset returning case qualify exclude replace try_cast default check unique key zone interval \
        numeric decimal varchar char character varying timestamp timestamptz time float struct map""".split(" "));

    /** These are built-in functions that write nothing, though their results depend on more than their arguments. */
    private static final Set<String> READING = Set.of("""
        age current_database current_schema current_setting current_timestamp getvariable glob pg_advisory_xact_lock \
        pg_backend_pid pg_current_xact_id pg_relation_size pg_sleep pg_total_relation_size quote_ident quote_literal read_csv \
        read_csv_auto read_json read_json_auto read_parquet to_regclass txid_current version""".split(" "));

    private RowEffects() {}

    static void read(Words words) {
        boolean pivots = words.contains("unpivot") || words.contains("pivot_longer");
        while (!words.atEnd()) {
            String before = words.peek(-1);
            // Anywhere else, such a word is a column's name or part of a clause, as in FOR UPDATE.
            boolean startsStatement = List.of("", "(", ")").contains(before);
            if (words.peek(0).equals("into") && !(pivots && words.peek(1).equals("name"))) {
                words.next();
                boolean temporary = !words.skipAny("temp", "temporary").isEmpty();
                words.skipAny("unlogged", "table");
                words.noteNamed(temporary ? Kind.DEFINES_TEMPORARY : Kind.WRITES);
            } else if (startsStatement
                    && (words.accept("delete", "from") || (words.contains("set") && words.accept("update")))) {
                words.noteNamed(Kind.WRITES);
            } else if (words.atName()) {
                List<String> name = words.path();
                if (words.peek(0).equals("(") && !namesColumns(before, words)) {
                    call(name, words);
                }
            } else {
                words.next();
            }
        }
    }

    /** Returns whether the parenthesis holds the column names of an alias or a CTE, or the size of a type. */
    private static boolean namesColumns(String before, Words words) {
        Words after = words.rest();
        after.skip();
        return before.equals("as")
                || before.equals(")")
                || (before.equals(":") && words.peek(-3).equals(":"))
                || after.accept("as", "(")
                || after.accept("as", "materialized");
    }

    private static void call(List<String> path, Words words) {
        String name =
                String.join(".", path.size() == 2 && path.get(0).equals("pg_catalog") ? path.subList(1, 2) : path);
        switch (name) {
            case "set_config", "setseed" -> words.note(Kind.SETS);
            case "nextval", "setval", "pg_notify" -> words.note(Kind.ADMINISTERS);
            default -> {
                if (!KnownFunctions.isKnown(name) && !READING.contains(name) && !BEFORE_PARENTHESIS.contains(name)) {
                    words.note(Kind.UNKNOWN, path);
                }
            }
        }
    }
}
