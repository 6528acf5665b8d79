package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.engine.dialect.DatePart;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.Functions;
import dev.sqlwarehouse.engine.dialect.JsonPath;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlType;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads the arguments of the {@code sql.*} functions, which the dialect then spells. */
public final class SqlHelpers {
    private final Map<String, Binding> helpers = new TreeMap<>();

    private SqlHelpers(Dialect dialect, ZoneId zone) {
        Functions sql = dialect.functions(zone);
        add("surrogate_key(expressions...)", call -> sql.surrogateKey(call.texts()));
        add("hash(expression)", call -> sql.md5(sql.text(call.text(0))));
        add("concat(expressions...)", call -> sql.concat(call.texts()));
        add("safe_divide(numerator, denominator)", call -> sql.safeDivide(call.text(0), call.text(1)));
        add("round(expression, places)", call -> sql.round(call.text(0), call.count(1, 0)));
        add("date_diff(first, second, datepart)", call -> sql.dateDiff(call.text(0), call.text(1), part(call, 2)));
        add("date_add(datepart, amount, from)", call -> sql.dateAdd(part(call, 0), call.text(1), call.text(2)));
        add("date_trunc(datepart, expression)", call -> sql.dateTrunc(part(call, 0), call.text(1)));
        add("last_day(expression, datepart)", call -> sql.lastDay(call.text(0), part(call, 1)));
        add("epoch_seconds(expression)", call -> sql.epochSeconds(call.text(0)));
        add("json_text(expression, path)", call -> sql.jsonText(call.text(0), JsonPath.parse(call.text(1))));
        add(
                "regexp_extract(expression, pattern, group?)",
                call -> sql.regexpExtract(call.text(0), call.text(1), call.has(2) ? call.count(2, 0) : 0));
        add("match_all(expression, words)", call -> sql.matchAll(call.text(0), words(call)));
        add(
                "split_part(expression, delimiter, number)",
                call -> sql.splitPart(call.text(0), call.text(1), call.count(2, 1)));
        add(
                "listagg(expression, delimiter?, order_by?)",
                call -> sql.listagg(call.text(0), call.text(1, "','"), call.text(2, "order by " + call.text(0))));
        add("series(first, last)", call -> sql.series(call.text(0), call.text(1)));
        add(
                "date_spine(datepart, start_date, end_date)",
                call -> sql.dateSpine(part(call, 0), "(" + call.text(1) + ")", "(" + call.text(2) + ")"));
        add(
                "pivot(column, values, alias?, agg?, cmp?, prefix?, suffix?, then_value?, else_value?, quote_identifiers?, distinct?)",
                new PivotHelper(dialect, zone)::of);
        var relations = new RelationHelpers(dialect);
        addReading("star(relation, except?, relation_alias?)", relations::star);
        addReading("union(relations, source_column?)", relations::union);
        addReading(
                "unpivot(relation, cast_to?, exclude?, remove?, field_name?, value_name?, quote_identifiers?)",
                relations::unpivot);
        Map.of(
                        "string",
                        SqlType.TEXT,
                        "int",
                        SqlType.INTEGER,
                        "bigint",
                        SqlType.BIGINT,
                        "float",
                        SqlType.DOUBLE,
                        "numeric",
                        new SqlType.Decimal(28, 6),
                        "boolean",
                        SqlType.BOOLEAN,
                        "timestamp",
                        SqlType.TIMESTAMP)
                .forEach((name, type) -> add("type_" + name + "()", call -> dialect.type(type)));
    }

    static Binding of(Dialect dialect, ZoneId zone) {
        return new Binding.Namespace(new SqlHelpers(dialect, zone).helpers);
    }

    private void add(String signature, Function<Call, String> body) {
        helpers.put(signature.substring(0, signature.indexOf('(')), Binding.textFunction("sql." + signature, body));
    }

    private void addReading(String signature, Function<Call, String> body) {
        helpers.put(
                signature.substring(0, signature.indexOf('(')),
                WarehouseFunctions.reading(
                        "sql." + signature, call -> Value.Scalar.ofText(Location.NONE, body.apply(call))));
    }

    private static DatePart part(Call call, int index) {
        return Mapping.empty(Location.NONE)
                .with("datepart", call.value(index))
                .choice("datepart", DatePart.class)
                .orElseThrow();
    }

    private static List<String> words(Call call) {
        List<String> words = Pattern.compile("[\\p{L}\\p{Nd}]+")
                .matcher(call.text(1).toLowerCase(Locale.ROOT))
                .results()
                .map(word -> word.group())
                .distinct()
                .toList();
        if (words.isEmpty()) {
            throw call.misuse("got no word to look for");
        }
        return words;
    }

    /** Returns the helpers that tell the run's instant. They ask the scope for it, so that time passing is no change of a node's SQL. */
    public static Map<String, Binding> ofClock(Globals globals, Scope scope) {
        return Map.of(
                "now",
                        Binding.textFunction(
                                "sql.now()", call -> globals.dialect().instant(scope.runStartedAt(), globals.zone())),
                "today",
                        Binding.textFunction(
                                "sql.today()", call -> globals.dialect().date(scope.runStartedAt(), globals.zone())));
    }
}
