package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtEntries;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.Run;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.util.Optional;
import java.util.Set;

/** Provides {@code config}: calling it sets keys, and its methods read them. */
final class ConfigFunction implements PyObject {
    private static final Set<String> METHODS =
            Set.of("get", "set", "require", "meta_get", "meta_require", "persist_relation_docs", "persist_column_docs");

    private final Subject subject;
    private final Run run;
    private Mapping own = Mapping.empty(Location.NONE);
    private boolean read;
    private boolean hidden;

    ConfigFunction(Subject subject, Run run) {
        this.subject = subject;
        this.run = run;
    }

    boolean wasRead() {
        return read;
    }

    void hide() {
        hidden = true;
    }

    void disable() {
        own = new Entry(own).put("enabled", false).done();
    }

    Mapping own() {
        return own;
    }

    Mapping all() {
        return DbtConfig.layer(subject.config(), own);
    }

    boolean isMicrobatch() {
        return all().text("incremental_strategy").equals(Optional.of("microbatch"));
    }

    boolean isEnabled() {
        return ConfigLayers.isEnabled(all());
    }

    @Override
    public String type() {
        return "config";
    }

    @Override
    public Py call(Args args) {
        own = DbtConfig.layer(
                own, PyValues.toValue(PyDict.of(args), run.place()).asMapping("config"));
        return Py.of("");
    }

    @Override
    public Optional<Py> attribute(String name) {
        if (name.equals("model")) {
            return Optional.of(SharedGraph.dictOf(subject.with(all()).describe().done()));
        }
        return METHODS.contains(name) ? Optional.of(Py.function(name, this::method)) : Optional.empty();
    }

    private Py method(Args args) {
        Mapping config = all();
        if (args.function().startsWith("persist_")) {
            return Py.of(config.mapping("persist_docs")
                    .flag(args.function().contains("relation") ? "relation" : "columns")
                    .orElse(false));
        }
        String key = args.text(0, "name");
        if (args.function().equals("set")) {
            return call(Args.of(new PyDict().with(key, args.required(1, "value"))));
        }
        read = true;
        if (hidden) {
            return Py.of("");
        }
        Optional<Py> value = (args.function().startsWith("meta_")
                        ? config.mapping("meta").get(key)
                        : config.get(key)
                                .or(() ->
                                        DbtEntries.defaultConfig(subject.type()).get(key)))
                .map(found -> key.equals("tags") ? DbtYaml.list(found.location(), found.asList()) : found)
                .map(PyValues::of);
        return args.function().endsWith("require")
                ? value.orElseThrow(() -> new WarehouseException("the config key '" + key + "' is required", "set it"))
                : value.or(() -> args.get(1, "default")).orElse(Py.none());
    }
}
