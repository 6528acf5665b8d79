package dev.sqlwarehouse.template.freemarker;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.Scope;
import freemarker.core.Environment;
import freemarker.template.TemplateDirectiveBody;
import freemarker.template.TemplateDirectiveModel;
import freemarker.template.TemplateException;
import freemarker.template.TemplateModel;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Implements {@code <@config .../>}, which hands its arguments to the scope and prints nothing. */
record ConfigDirective(Scope scope, String text) implements TemplateDirectiveModel {
    @Override
    @SuppressWarnings("rawtypes") // The raw type is FreeMarker's.
    public void execute(
            Environment environment, Map arguments, TemplateModel[] loopVariables, @Nullable TemplateDirectiveBody body)
            throws TemplateException, IOException {
        if (arguments.isEmpty()) {
            throw new WarehouseException(
                    "<@config/> received no settings",
                    "write each as name=value, with underscores and not hyphens: <@config on_schema_change=\"fail\"/>");
        }
        if (body != null) {
            body.render(environment.getOut());
        }
        var place = environment.getCurrentDirectiveCallPlace();
        var start = new Location(place.getTemplate().getSourceName(), place.getBeginLine());
        Map<String, Mapping.Entry> entries = new LinkedHashMap<>();
        for (Map.Entry<?, ?> argument : ((Map<?, ?>) arguments).entrySet()) {
            String key = argument.getKey().toString();
            if (!(argument.getValue() instanceof TemplateModel value)) {
                throw new WarehouseException(
                        "the value of '" + key + "' is an undefined name",
                        "put text in quotes, and write true and false in lower case");
            }
            Location location = place.getEndLine() == start.line() ? start : lineOf(key, start, place.getEndLine());
            Value written = TemplateValues.toValue(value, location);
            if (written instanceof Value.Scalar scalar && !key.equals("description")) {
                JinjaLeftovers.refuseIn(scalar);
            }
            entries.put(key, new Mapping.Entry(location, written));
        }
        scope.configure(new Mapping(start, entries));
    }

    private Location lineOf(String key, Location start, int lastLine) {
        Pattern assignment = Pattern.compile("\\b" + Pattern.quote(key) + "\\s*=");
        List<String> lines = text.lines().limit(lastLine).toList();
        for (int line = start.line(); line <= lines.size(); line++) {
            if (assignment.matcher(lines.get(line - 1)).find()) {
                return start.atLine(line);
            }
        }
        return start;
    }
}
