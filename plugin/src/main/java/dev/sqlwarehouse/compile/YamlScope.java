package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.template.Scope;
import java.time.Instant;

/** Answers a template in a YAML value, which is rendered before any node exists. */
record YamlScope(Instant runStartedAt) implements Scope {
    @Override
    public String ref(String name) {
        throw refusal("ref");
    }

    @Override
    public String source(String source, String table) {
        throw refusal("source");
    }

    @Override
    public String stream(String name) {
        throw refusal("stream");
    }

    @Override
    public String self() {
        throw refusal("this");
    }

    @Override
    public boolean isIncremental() {
        throw refusal("is_incremental");
    }

    @Override
    public void configure(Mapping config) {
        throw refusal("config");
    }

    private static WarehouseException refusal(String name) {
        return new WarehouseException(
                "'" + name + "' cannot be used in this YAML value",
                "outside a data test, YAML may use var, env_var and target");
    }
}
