package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.jinja.Run;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Renders the strings of a dbt project's YAML files, which know nothing of nodes. {@code more} has names such as {@code target}. */
public record YamlContext(BaseNames base, Instant now, Function<String, Optional<Value>> vars, Map<String, Py> more) {
    /** Returns a context that has the command line's vars alone. */
    public static YamlContext of(BaseNames base, Instant now, Mapping vars, Map<String, Py> more) {
        return new YamlContext(
                base, now, name -> Optional.ofNullable(vars.entries().get(name)).map(Mapping.Entry::value), more);
    }

    public Value render(Value.Scalar text) {
        return DbtYaml.evaluate(text, new Names().run);
    }

    private final class Names implements Run.Context {
        private final Run run = new Run(this);

        @Override
        public Optional<Py> lookUp(String name, String file) {
            if (name.equals("var")) {
                return Optional.of(new VarFunction(vars, () -> run, missing -> {
                    throw missing;
                }));
            }
            return Optional.ofNullable(more.getOrDefault(name, base.lookUp(name, () -> now, run::place, true)));
        }
    }
}
