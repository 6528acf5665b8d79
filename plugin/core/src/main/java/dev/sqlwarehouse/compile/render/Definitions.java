package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.manifest.Definition;
import dev.sqlwarehouse.manifest.config.NodeConfig;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.HoleBinder;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Says what goes into a node's fingerprint. */
public record Definitions(CompileSettings settings) {

    public Definition of(Sql sql) {
        return Definition.of(settings.schema(), sql);
    }

    /** {@code named} are the relations that the config may name, as a hook does. */
    public Definition of(Optional<Sql> logic, Sql more, Mapping config, Collection<Referent> named) {
        Sql written = Sql.of(config.filter(key -> !NodeConfig.NOT_FINGERPRINTED.contains(key))
                .canonical());
        return new Definition(
                settings.schema(),
                logic,
                List.of(more, HoleBinder.bind(written, named, settings.dialect()::identity)),
                Sql.EMPTY);
    }
}
