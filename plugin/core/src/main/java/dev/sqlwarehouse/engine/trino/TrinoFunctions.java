package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.DatePart;
import dev.sqlwarehouse.engine.dialect.Functions;
import dev.sqlwarehouse.engine.dialect.JsonPath;
import dev.sqlwarehouse.engine.dialect.ZoneCast;
import dev.sqlwarehouse.sql.SqlText;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;

final class TrinoFunctions extends Functions {
    TrinoFunctions(ZoneId zone) {
        super(zone);
    }

    /** Other engines write a timestamp without the zeros that end its fraction. */
    @Override
    public String text(String expression) {
        return "regexp_replace(%s, if(typeof(%s) like 'timestamp%%', '\\.0+$|(\\.\\d*[1-9])0+$', '(\\b\\B)'), '$1')"
                .formatted(super.text(expression), expression);
    }

    @Override
    public boolean dependsOnZone(String sql) {
        return sql.contains(
                " as timestamp(6) with time zone), " + SqlText.literal(zone.getId()) + ") as timestamp(6))");
    }

    @Override
    public String timestamp(String expression) {
        return "cast(at_timezone(cast(" + expression + " as timestamp(6) with time zone), "
                + SqlText.literal(zone.getId()) + ") as timestamp(6))";
    }

    @Override
    protected List<ZoneCast> zoneCasts() {
        String type = "timestamp(6) with time zone";
        String zoneName = SqlText.literal(zone.getId());
        // The lambda spells the operand once, however deeply helpers are nested. Text has a zone of its own if it takes
        // no other.
        UnaryOperator<String> instant = time -> """
                transform(array[%1$s], given -> case
                    when typeof(given) like 'timestamp%% with time zone' then cast(given as %2$s)
                    when typeof(given) like '%%char%%' then coalesce(try_cast(cast(given as varchar) || ' ' || %3$s as %2$s), cast(given as %2$s))
                    else with_timezone(cast(given as timestamp(6)), %3$s) end)[1]""".formatted(time, type, zoneName);
        return List.of(
                new ZoneCast("cast\\(at_timezone\\(", type, ", " + zoneName + ") as timestamp(6))", instant),
                new ZoneCast("to_unixtime\\(", type, ")", instant));
    }

    @Override
    public String md5(String text) {
        return "lower(to_hex(md5(to_utf8(" + text + "))))";
    }

    @Override
    public String epochSeconds(String expression) {
        return "to_unixtime(cast(" + expression + " as timestamp(6) with time zone))";
    }

    @Override
    public String dateAdd(DatePart part, String amount, String from) {
        return "date_add('" + part + "', cast(" + amount + " as bigint), " + timestamp(from) + ")";
    }

    @Override
    public String listagg(String expression, String delimiter, String orderBy) {
        return "listagg(" + text(expression) + ", " + delimiter + ") within group (" + orderBy + ")";
    }

    @Override
    public String series(String first, String last) {
        // The table function refuses a stop before its start.
        return "(select sequential_number as n from table(sequence(start => %1$s, stop => greatest(%1$s, %2$s))) where sequential_number <= %2$s)"
                .formatted(first, last);
    }

    /** A sequence has at most 10,000 items, so several are joined. */
    @Override
    protected String numbersBelow(String count) {
        return """
                unnest(filter(
                  flatten(transform(sequence(0, greatest(%1$s, 0) / 1000), high -> sequence(high * 1000, high * 1000 + 999))),
                  number -> number < %1$s)) as numbers(n)""".formatted(count);
    }

    @Override
    public String matchAll(String expression, List<String> words) {
        return "(cardinality(array_except("
                + words.stream().map(SqlText::literal).collect(joining(", ", "array[", "]")) + ", regexp_split(lower("
                + super.text(expression) + "), '[^\\p{L}\\p{Nd}]+'))) = 0)";
    }

    /** The text is parsed first, so that malformed JSON fails here as it does elsewhere. */
    @Override
    public String jsonText(String expression, JsonPath path) {
        return "json_extract_scalar(json_parse(" + expression + "), " + literal(path.spell(key -> "[\"" + key + "\"]"))
                + ")";
    }

    @Override
    public String regexpExtract(String expression, String pattern, int group) {
        return "regexp_extract(" + expression + ", " + literal(pattern) + ", " + group + ")";
    }
}
