package dev.sqlwarehouse.engine.postgres;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.Functions;
import dev.sqlwarehouse.engine.dialect.JsonPath;
import dev.sqlwarehouse.sql.SqlText;
import java.time.ZoneId;
import java.util.List;

final class PostgresFunctions extends Functions {
    PostgresFunctions(ZoneId zone) {
        super(zone);
    }

    @Override
    public String matchAll(String expression, List<String> words) {
        return "(" + wordsOf(expression) + " @> "
                + words.stream().map(SqlText::literal).collect(joining(", ", "array[", "]")) + ")";
    }

    @Override
    protected String typeOf(String expression) {
        // The coalesce turns a domain into its base type.
        return "cast(pg_typeof(coalesce(" + expression + ", null)) as text)";
    }

    /** Uses ICU's rules, so that what counts as a letter does not depend on the database's locale. */
    static String wordsOf(String expression) {
        return "regexp_split_to_array(lower(cast(" + expression + " as text) collate \"und-x-icu\"), '[^[:alnum:]]+')";
    }

    @Override
    public String jsonText(String expression, JsonPath path) {
        String steps = path.steps().stream().map(step -> literal(step.text())).collect(joining(", "));
        return ("(case when json_typeof(json_extract_path(cast(%1$s as json), %2$s)) not in ('object', 'array')"
                        + " then json_extract_path_text(cast(%1$s as json), %2$s) end)")
                .formatted(expression, steps);
    }

    @Override
    public String regexpExtract(String expression, String pattern, int group) {
        return "regexp_substr(" + expression + ", " + literal(pattern) + ", 1, 1, '', " + group + ")";
    }
}
