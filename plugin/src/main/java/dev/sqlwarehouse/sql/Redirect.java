package dev.sqlwarehouse.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a query read something else in place of some relations, and leaves the rest of its text untouched. */
public final class Redirect {
    private static final Set<String> AFTER_TABLE = Set.of(
            "where",
            "group",
            "having",
            "window",
            "qualify",
            "order",
            "limit",
            "offset",
            "fetch",
            "for",
            "union",
            "intersect",
            "except",
            "on",
            "using",
            "join",
            "inner",
            "left",
            "right",
            "full",
            "cross",
            "natural",
            "semi",
            "anti",
            "asof",
            "positional",
            "tablesample",
            "select",
            "pivot",
            "unpivot",
            "match_recognize");

    private Redirect() {}

    /** Each value is a table's name or a query in parentheses. Relations must be written with their schema. */
    public static String apply(String sql, Map<Relation, String> replacements) {
        if (replacements.isEmpty()) {
            return sql;
        }
        Map<Relation, String> wanted = new HashMap<>();
        replacements.forEach(
                (relation, other) -> wanted.put(new Relation(relation.schema(), relation.name()).lowerCase(), other));
        List<Token> tokens = SqlScanner.tokens(sql);
        var result = new StringBuilder();
        int copied = 0;
        for (int schema = 0; schema + 2 < tokens.size(); schema++) {
            Token table = tokens.get(schema + 2);
            boolean qualified =
                    tokens.get(schema).isName() && tokens.get(schema + 1).is(".") && table.isName();
            String other =
                    qualified ? wanted.get(new Relation(tokens.get(schema).name(), table.name())) : null;
            if (other != null && tokens.get(schema).start() >= copied) {
                int first = schema >= 2 && tokens.get(schema - 1).is(".") ? schema - 2 : schema;
                Token next = schema + 3 < tokens.size() ? tokens.get(schema + 3) : null;
                result.append(sql, copied, tokens.get(first).start()).append(inPlaceOf(table, next, other));
                copied = table.end();
            }
        }
        return result.append(sql, copied, sql.length()).toString();
    }

    // The table's own name stays usable as a qualifier of its columns.
    private static String inPlaceOf(Token table, @Nullable Token next, String other) {
        if (next != null && next.is(".")) {
            return table.text();
        }
        boolean aliased = next != null
                && (next.kind() == Token.Kind.QUOTED_NAME
                        || (next.kind() == Token.Kind.WORD && !AFTER_TABLE.contains(next.name())));
        return aliased ? other : other + " as " + table.text();
    }
}
