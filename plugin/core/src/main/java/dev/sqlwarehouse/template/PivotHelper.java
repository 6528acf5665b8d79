package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlScanner;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Implements {@code sql.pivot}, which writes an aggregate for each value of a column. */
record PivotHelper(Dialect dialect, ZoneId zone) {
    private static final Pattern PLAIN_NAME = Pattern.compile("(?!(null|true|false|current_\\w+)$)[a-z_][a-z\\d_]*");

    String of(Call call) {
        Mapping arguments = call.named();
        Map<String, String> valuesByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<String> aggregates = new ArrayList<>();
        for (Value value : arguments.list("values")) {
            String aggregate = "%s(%scase when %s %s %s then %s else %s end)"
                    .formatted(
                            arguments.text("agg").orElse("sum"),
                            arguments.flag("distinct").orElse(false) ? "distinct " : "",
                            operand(call.text(0)),
                            arguments.text("cmp").orElse("="),
                            new Literals(dialect, zone).of(value),
                            operand(arguments.text("then_value").orElse("1")),
                            operand(arguments.text("else_value").orElse("0")));
            aggregates.add(
                    arguments.flag("alias").orElse(true)
                            ? aggregate + " as "
                                    + dialect.quote(nameOf(value.asText("values"), arguments, valuesByName))
                            : aggregate);
        }
        return aggregates.isEmpty() ? SqlOutput.NO_COLUMNS : String.join(",\n    ", aggregates);
    }

    /** A lower-case name may be a keyword, and text with a lone apostrophe can only be a name. */
    private String operand(String sql) {
        boolean loneApostrophe =
                !sql.contains("\"") && sql.chars().filter(c -> c == '\'').count() == 1;
        return PLAIN_NAME.matcher(sql).matches() || loneApostrophe
                ? dialect.quote(sql)
                : SqlScanner.tokens(sql).size() > 1 ? "(" + sql + ")" : sql;
    }

    // An engine would cut a long name, or number a repeated one, without a word.
    private String nameOf(String value, Mapping arguments, Map<String, String> valuesByName) {
        String whole = arguments.text("prefix").orElse("")
                + value
                + arguments.text("suffix").orElse("");
        String name = arguments.flag("quote_identifiers").orElse(true) ? whole : slug(whole);
        if (name.isEmpty()) {
            throw new WarehouseException(
                    "sql.pivot cannot name a column after the value '" + value + "'",
                    "give a prefix, or leave that value out");
        }
        if (name.getBytes(StandardCharsets.UTF_8).length > dialect.longestName()) {
            throw new WarehouseException(
                    "sql.pivot would make the column '" + name + "', whose name is longer than the engine's limit of "
                            + dialect.longestName() + " bytes",
                    "shorten the values in a model before this one");
        }
        String earlier = valuesByName.put(name, value);
        if (earlier != null) {
            throw new WarehouseException(
                    "sql.pivot would give the values '" + earlier + "' and '" + value
                            + "' the same column, since letter case does not tell columns apart",
                    "make them one value in a model before this one, as with lower()");
        }
        return name;
    }

    private static String slug(String text) {
        return text.toLowerCase(Locale.ROOT)
                .replaceAll("[ -]+", "_")
                .replaceAll("[^a-z\\d_]", "")
                .replaceFirst("^\\d", "_$0");
    }
}
