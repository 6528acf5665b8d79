package dev.sqlwarehouse.engine.dialect;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.TimeZones;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;

/** Provides expressions that give the same result on every engine. Arguments are SQL, except patterns, paths and words. */
public abstract class Functions {
    protected final ZoneId zone;

    /** {@code zone} is the sessions'. */
    protected Functions(ZoneId zone) {
        this.zone = zone;
    }

    /** The words of {@code expression} are its runs of letters and digits; {@code words} are in lower case. */
    public abstract String matchAll(String expression, List<String> words);

    /** Returns the scalar at the path as text; NULL for an object, an array or nothing. */
    public abstract String jsonText(String expression, JsonPath path);

    public abstract String regexpExtract(String expression, String pattern, int group);

    public String text(String expression) {
        return "cast(" + expression + " as varchar)";
    }

    /** Returns whether this SQL holds a helper's expression that is right only in sessions with {@link #zone}. */
    public boolean dependsOnZone(String sql) {
        return sql.contains("cast(extract(epoch from cast(") && sql.contains(" as timestamp)) as double precision)");
    }

    /** A view is computed in its reader's session, which may have any zone. Returns its query with the helpers tied to {@link #zone}. */
    public final String forAnySession(String query) {
        String tied = query;
        for (ZoneCast cast : zoneCasts()) {
            tied = cast.replaceIn(tied);
        }
        return tied;
    }

    protected List<ZoneCast> zoneCasts() {
        String epoch = "cast\\(extract\\(epoch from ";
        return List.of(
                new ZoneCast("cast\\(date_trunc\\('\\w+', ", "timestamp", ") as timestamp)", this::wallClock),
                new ZoneCast("\\(", "timestamp", " + cast(", this::wallClock),
                new ZoneCast("\\(select ", "timestamp", " as first_start, ", this::wallClock),
                new ZoneCast(" as first_start, ", "timestamp", " as last_end) as bounds", this::wallClock),
                new ZoneCast(epoch, "timestamp", ") as double precision)", this::wallClock),
                new ZoneCast(epoch, "timestamptz", ") as double precision)", this::instant));
    }

    private String instant(String time) {
        if (hasNoZone(time)) {
            return "(" + timestamp(time) + " at time zone " + SqlText.literal(zone.getId()) + ")";
        }
        return """
                (case when %1$s in ('date', 'timestamp', 'timestamp without time zone') or cast(%2$s as varchar) ~ '^[0-9-]+([ T][0-9:.]+)?$'
                then cast(%2$s as timestamp) at time zone %3$s else cast(%2$s as timestamptz) end)""".formatted(typeOf(time), time, SqlText.literal(zone.getId()));
    }

    private String wallClock(String time) {
        return hasNoZone(time)
                ? timestamp(time)
                : "(case when %1$s = 'timestamp with time zone' then cast(%2$s as timestamptz) at time zone %3$s else cast(%2$s as timestamp) end)"
                        .formatted(typeOf(time), time, SqlText.literal(zone.getId()));
    }

    /** A test of the type spells its operand three times. Helpers are often nested, so their own results are not tested. */
    private static boolean hasNoZone(String time) {
        return ZoneCast.endOfCall(time) == time.length()
                && time.matches("(?s)cast\\(.* as (timestamp|date)\\)|\\(.* as bigint\\) \\* interval '[^']*'\\)");
    }

    /** Returns the name of the expression's type, in lower case. */
    protected String typeOf(String expression) {
        return "lower(typeof(" + expression + "))";
    }

    public String timestamp(String expression) {
        return "cast(" + expression + " as timestamp)";
    }

    public String md5(String text) {
        return "md5(" + text + ")";
    }

    public String epochSeconds(String expression) {
        String instant = zone.equals(TimeZones.UTC) ? timestamp(expression) : "cast(" + expression + " as timestamptz)";
        return "cast(extract(epoch from " + instant + ") as double precision)";
    }

    public String dateAdd(DatePart part, String amount, String from) {
        String unit = part.months > 0 ? part.months + " month" : "1 " + part;
        return "(" + timestamp(from) + " + cast(" + amount + " as bigint) * interval '" + unit + "')";
    }

    public String listagg(String expression, String delimiter, String orderBy) {
        return "string_agg(" + text(expression) + ", " + delimiter + " " + orderBy + ")";
    }

    /** Returns a table of the numbers from first to last, in the column {@code n}. */
    public String series(String first, String last) {
        return "(select n from generate_series(cast(%s as bigint), cast(%s as bigint)) as series(n))"
                .formatted(first, last);
    }

    /**
     * Returns a FROM item for the numbers from 0 to below {@code count}, in the column {@code n}. The count may name an earlier
     * item's column.
     */
    protected String numbersBelow(String count) {
        return "generate_series(0, " + count + " - 1) as numbers(n)";
    }

    /**
     * Returns a query for the start of each period from {@code start} on, one for each boundary before {@code end}. Both may be
     * subqueries.
     */
    public final String dateSpine(DatePart part, String start, String end) {
        String period = dateAdd(part, "n", "first_start");
        return """
                select %s as date_%s
                from (select %s as first_start, %s as last_end) as bounds cross join %s
                where %s <= last_end""".formatted(
                        period,
                        part,
                        timestamp(start),
                        timestamp(end),
                        numbersBelow(dateDiff("first_start", "last_end", part)),
                        period);
    }

    /** Separators are escaped and NULL is marked, so that different tuples never give the same text. */
    public final String surrogateKey(List<String> expressions) {
        return md5(expressions.stream()
                .map(part -> "coalesce('v' || replace(replace(" + text(part) + ", '~', '~~'), '|', '~|'), 'n')")
                .collect(joining(" || '|' || ")));
    }

    public final String concat(List<String> expressions) {
        return expressions.stream().map(this::text).collect(joining(" || ", "(", ")"));
    }

    public final String safeDivide(String numerator, String denominator) {
        return "(cast(%s as double precision) / nullif(cast(%s as double precision), 0))"
                .formatted(numerator, denominator);
    }

    /** Goes through a decimal, since engines round a binary fraction such as 2.675 differently. */
    public final String round(String expression, int places) {
        return "cast(cast(" + expression + " as decimal(38, " + (places + 8) + ")) as decimal(38, " + places + "))";
    }

    public final String dateTrunc(DatePart part, String expression) {
        return timestamp("date_trunc('" + part + "', " + timestamp(expression) + ")");
    }

    /** Returns how many boundaries of the part lie between the two. */
    public final String dateDiff(String first, String second, DatePart part) {
        UnaryOperator<String> position = part.months > 0
                ? value -> "(extract(year from %1$s) * 12 + extract(month from %1$s))".formatted(dateTrunc(part, value))
                : value -> epochSeconds(dateTrunc(part, value));
        return "cast((" + position.apply(second) + " - " + position.apply(first) + ") / " + (part.months + part.seconds)
                + " as bigint)";
    }

    public final String lastDay(String expression, DatePart part) {
        return "cast(" + dateAdd(DatePart.SECOND, "-1", dateAdd(part, "1", dateTrunc(part, expression))) + " as date)";
    }

    public final String splitPart(String expression, String delimiter, int number) {
        return "(case when (%1$s) is not null then coalesce(split_part(%1$s, %2$s, %3$s), '') end)"
                .formatted(expression, delimiter, number);
    }
}
