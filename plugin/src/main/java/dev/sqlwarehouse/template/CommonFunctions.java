package dev.sqlwarehouse.template;

import static dev.sqlwarehouse.sql.SqlText.quote;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.Value;
import dev.sqlwarehouse.sql.SqlText;
import freemarker.template.SimpleHash;
import freemarker.template.SimpleScalar;
import freemarker.template.TemplateDateModel;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The functions that mean the same in every template. */
final class CommonFunctions {
    private CommonFunctions() {}

    static Map<String, TemplateModel> of(Globals globals) {
        var target = new SimpleHash(TemplateValues.WRAPPER);
        target.put("engine", globals.dialect().engine());
        target.put("schema", globals.schema());
        return Map.of(
                "var", Call.function("var(name, default?)", call -> variable(call, globals.vars())),
                "env_var", Call.function("env_var(name, default?)", call -> environment(call, globals)),
                "literal", Call.textFunction("literal(value)", CommonFunctions::literalOf),
                "identifier", Call.textFunction("identifier(name)", call -> quote(call.text(0))),
                "target", target,
                "sql", SqlHelpers.of(globals.dialect()));
    }

    private static @Nullable TemplateModel variable(Call call, Mapping vars) throws TemplateModelException {
        String name = call.text(0);
        Optional<Value> value = vars.get(name);
        if (value.isPresent()) {
            return TemplateValues.toModel(value.get());
        }
        if (call.has(1)) {
            return call.model(1);
        }
        throw new WarehouseException(
                "the var '" + name + "' has no value",
                Spelling.nearest(name, vars.keys())
                        .filter(near -> !near.equals(name))
                        .map(near -> "did you mean '" + near + "'?")
                        .orElse("set it under vars in warehouse.yml, pass -Dvar." + name
                                + "=VALUE, or give a default"));
    }

    private static TemplateModel environment(Call call, Globals globals) throws TemplateModelException {
        String value = globals.environment().get(call.text(0));
        if (value == null && !call.has(1)) {
            throw new WarehouseException(
                    "the environment variable " + call.text(0) + " is not set",
                    "set it, or give a default as the second argument");
        }
        return value == null ? call.model(1) : new SimpleScalar(value);
    }

    private static String literalOf(Call call) throws TemplateModelException {
        if (call.model(0) instanceof TemplateDateModel date) {
            Instant instant = Instant.ofEpochMilli(millis(date));
            return date.getDateType() == TemplateDateModel.DATE
                    ? "date '" + LocalDate.ofInstant(instant, ZoneOffset.UTC) + "'"
                    : SqlText.literal(instant);
        }
        return literalOf(call.value(0));
    }

    @SuppressWarnings("JavaUtilDate") // FreeMarker's type
    private static long millis(TemplateDateModel date) throws TemplateModelException {
        return date.getAsDate().getTime();
    }

    private static String literalOf(Value value) {
        if (value instanceof Value.Scalar scalar) {
            if (scalar.kind() == Value.Kind.TEXT) {
                return SqlText.literal(scalar.text());
            }
            // After a minus sign, a bare negative number would start a comment.
            return scalar.text().startsWith("-") ? "(" + scalar.text() + ")" : scalar.text();
        }
        if (value instanceof Mapping) {
            throw new WarehouseException("literal cannot write a map as SQL", "pass one of its values");
        }
        if (value instanceof Value.Sequence list && list.items().isEmpty()) {
            throw new WarehouseException("literal cannot write an empty list as SQL", "test for it with ?has_content");
        }
        return value instanceof Value.Null
                ? "null"
                : value.asList().stream().map(CommonFunctions::literalOf).collect(joining(", "));
    }
}
