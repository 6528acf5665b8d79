package dev.sqlwarehouse.ingest.values;

import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says where the numbers and times of one type stand in the text of an array, a struct or a map. The first group holds them. */
record NestedValues(Pattern place, SqlType type) {
    private static final String TYPE = "(\\w[\\w ]*(?:\\([\\d, ]*\\))?)(?:\\[\\d*])*";
    private static final Pattern ARRAY =
            Pattern.compile("(?i)" + TYPE + "\\[\\d*]|_(.*)|(?:array\\()+" + TYPE + "\\)+");
    private static final Pattern MAP =
            Pattern.compile("(?i)map\\([^,()]+(?:\\([\\d, ]*\\))?, *" + TYPE + "\\)(?:\\[\\d*])*");
    private static final Pattern FIELD = Pattern.compile("[(,] *\"?((?<=\")[^\"]+|\\w+)\"? +" + TYPE + "(?=[,)])");
    private static final String VALUE = "\\s*[:=]\\s*(\\[[^{}]*?]+|\"[^\"]*\"|'[^']*'|[^,}]+)";
    private static final String KEY = "[{,]\\s*(?:\"[^\"]*\"|'[^']*'|[^\\s:=,\"'][^:=,]*)";
    private static final Pattern ELEMENT = Pattern.compile("[^\\[\\]{},\"']+");

    /** Returns the places of a type that a cast could round or cut. */
    static List<NestedValues> of(SqlType nested) {
        if (!(nested instanceof SqlType.Other)) {
            return List.of();
        }
        Matcher array = ARRAY.matcher(nested.standardName());
        if (array.matches()) {
            return at(
                            "(.+)",
                            Stream.of(1, 2, 3)
                                    .flatMap(group -> Stream.ofNullable(array.group(group)))
                                    .findFirst()
                                    .orElseThrow())
                    .toList();
        }
        Matcher map = MAP.matcher(nested.standardName());
        if (map.matches()) {
            return at(KEY + VALUE, map.group(1)).toList();
        }
        List<MatchResult> fields =
                FIELD.matcher(nested.standardName()).results().toList();
        // A field is found by its name alone, which must therefore stand for one type.
        return fields.stream()
                .filter(field -> fields.stream()
                        .noneMatch(other -> other.group(1).equalsIgnoreCase(field.group(1))
                                && !other.group(2).equals(field.group(2))))
                .flatMap(field ->
                        at("[{,]\\s*[\"']?" + Pattern.quote(field.group(1)) + "[\"']?" + VALUE, field.group(2)))
                .toList();
    }

    private static Stream<NestedValues> at(String place, String typeName) {
        SqlType type = typeName.equals("FLOAT") ? new SqlType.Floating(32) : SqlType.parse(typeName);
        if (!Widening.isNumber(CellConverter.checkedAs(type)) && !Widening.isTemporal(type)) {
            return Stream.empty();
        }
        return Stream.of(new NestedValues(Pattern.compile(place, Pattern.CASE_INSENSITIVE | Pattern.DOTALL), type));
    }

    List<String> in(String text) {
        return place.matcher(text)
                .results()
                .flatMap(found -> ELEMENT.matcher(found.group(1)).results())
                .map(element -> element.group().strip())
                .filter(element -> !element.equalsIgnoreCase("null"))
                .toList();
    }
}
