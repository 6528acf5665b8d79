package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.template.Scope;
import java.time.Instant;

/** Answers a template in a YAML value, which is rendered before any node exists. */
public record YamlScope(Instant runStartedAt) implements Scope {
    @Override
    public Referent ref(String name) {
        throw refusal("ref");
    }

    @Override
    public Referent source(String source, String table) {
        throw refusal("source");
    }

    @Override
    public Referent stream(String name) {
        throw refusal("stream");
    }

    @Override
    public Referent self() {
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
