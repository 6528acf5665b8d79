package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.config.TableOptionsReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.compile.render.References;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compiles the entries under {@code pipes} and {@code streams}. */
record IngestCompiler(CompileSettings settings, References references) {
    static final Keys STREAM = Keys.of(
            "a stream",
            Key.NAME,
            Key.DESCRIPTION,
            Key.text("source", "The table to follow, as SOURCE.TABLE"),
            Key.text("model", "The model, seed or snapshot to follow"),
            Key.choice(
                    "mode",
                    ChangeStream.Mode.class,
                    "standard gives inserts and deletes, and append_only the inserts alone"),
            Key.flag("show_initial_rows", "Whether a new consumer first gets the rows that are already there"));

    Optional<Pipe> pipe(Mapping written, Map<String, Source> sources) {
        if (!ConfigLayers.isEnabled(written)) {
            return Optional.empty();
        }
        PipeDefinition definition = PipeDefinition.of(written);
        Source target = sources.get(definition.source() + "." + definition.table());
        if (target == null || !target.relation().catalog().isEmpty()) {
            throw written.invalid(
                    "into",
                    Spelling.suggest(
                            written.requiredText("into"),
                            sources.keySet(),
                            "name a table of a source in this database, as SOURCE.TABLE"));
        }

        Mapping config = written.filter(Set.of("tags", "refresh_interval")::contains)
                .overriddenBy(target.info().properties().config().filter(Set.of("indexes")::contains));
        String name = definition.name();
        var info = new NodeInfo(
                "pipe." + settings.project() + "." + name,
                name,
                definition.location(),
                NodePath.of(definition.location().path()).folders(),
                Set.of(),
                NodeConfigReader.read(config),
                NodeProperties.described(
                        name, definition.location(), written.text("description").orElse("")),
                // Not the clients' settings, which may hold secrets.
                new Definitions(settings)
                        .of(Sql.of(written.filter(Set.of("into", "columns")::contains)
                                        .canonical()
                                + (definition.input() instanceof DatabaseInput database ? database.signature() : ""))));
        var storage = Storage.at(
                target.relation(),
                definition.consumesInput(),
                TableOptionsReader.read(target.info().properties().config()));
        return Optional.of(new Pipe(info, storage, target, definition));
    }

    void declareStream(Mapping written) {
        STREAM.check(written);
        String name = written.requiredText("name");
        if (written.get("source").isPresent() == written.get("model").isPresent()) {
            throw new WarehouseException(
                    written.location(), "a stream needs one input", "give either source: SOURCE.TABLE or model: NAME");
        }
        var stream = new ChangeStream(
                name,
                new Relation(settings.stateSchema(), "stream " + name),
                inputOf(written),
                written.choice("mode", ChangeStream.Mode.class).orElse(ChangeStream.Mode.STANDARD),
                written.flag("show_initial_rows").orElse(false));
        if (!references.putStream(stream, new Placement(settings).referent(stream.id(), stream.placeholder(), name))) {
            throw new WarehouseException(
                    written.location(), "there is already a stream named '" + name + "'", "rename one");
        }
    }

    private String inputOf(Mapping stream) {
        try {
            List<String> parts = List.of(stream.text("source").orElse("").split("\\.", 2));
            return stream.text("model")
                    .map(references::ref)
                    .orElseGet(() -> references.source(parts.get(0), parts.get(parts.size() - 1)))
                    .id();
        } catch (WarehouseException unknown) {
            Problem problem = unknown.problems().get(0);
            throw new WarehouseException(stream.location(), problem.cause(), problem.fix());
        }
    }
}
