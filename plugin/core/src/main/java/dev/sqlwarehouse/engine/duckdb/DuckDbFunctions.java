package dev.sqlwarehouse.engine.duckdb;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.Functions;
import dev.sqlwarehouse.engine.dialect.JsonPath;
import dev.sqlwarehouse.sql.SqlText;
import java.time.ZoneId;
import java.util.List;

final class DuckDbFunctions extends Functions {
    DuckDbFunctions(ZoneId zone) {
        super(zone);
    }

    @Override
    public String matchAll(String expression, List<String> words) {
        return "list_has_all(regexp_split_to_array(lower(" + text(expression) + "), '[^\\pL\\p{Nd}]+'), "
                + words.stream().map(SqlText::literal).collect(joining(", ", "[", "]")) + ")";
    }

    @Override
    public String jsonText(String expression, JsonPath path) {
        return "(case when json_type(%1$s, %2$s) not in ('OBJECT', 'ARRAY') then json_extract_string(%1$s, %2$s) end)"
                .formatted(expression, literal(path.spell(key -> ".\"" + key + "\"")));
    }

    @Override
    public String regexpExtract(String expression, String pattern, int group) {
        // regexp_extract itself gives '' where nothing matches.
        return "(regexp_extract_all(" + expression + ", " + literal(pattern) + ", " + group + ")[1])";
    }
}
