package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.compile.config.AccessoriesReader;
import dev.sqlwarehouse.compile.config.MaterializationReader;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.config.SnapshotConfigReader;
import dev.sqlwarehouse.compile.config.TestConfigReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.compile.render.Rendering;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Definition;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.Accessories;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.stored.Fingerprint;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the node of a rendered draft. */
record NodeFactory(CompileSettings settings, Renderer renderer, Ephemerals ephemerals, Map<String, Path> seedFiles) {
    /** Empty for a singular test that reads a disabled node. */
    Optional<Node> make(Rendering rendering) {
        Draft draft = rendering.draft();
        Mapping config = rendering.config();
        NodeScope hookScope = renderer.scope(draft.id(), false);
        NodeScope incrementalScope = renderer.scope(draft.id(), rendering.isIncremental());
        Hooks hooks = hooks(config, hookScope, rendering);
        Hooks incrementalHooks =
                rendering.isIncremental() ? hooks(rendering.incrementalConfig(), incrementalScope, rendering) : hooks;
        Accessories accessories =
                AccessoriesReader.read(config, draft.properties(), settings.dialect(), hooks, incrementalHooks);
        Set<String> parents = rendering.parents();
        Stream.concat(hookScope.parents().stream(), incrementalScope.parents().stream())
                .filter(id -> !id.equals(draft.id()))
                .forEach(parents::add);
        Optional<String> disabled =
                parents.stream().filter(renderer.references()::isDisabled).findFirst();
        if (disabled.isPresent()) {
            return readerOfDisabled(
                    draft, disabled.get().substring(disabled.get().lastIndexOf('.') + 1));
        }
        var definitions = new Definitions(settings);
        boolean seed = draft.section() == Section.SEEDS;
        Sql logic = Sql.concat(ephemerals.timelessSql(parents, draft.location()), rendering.timelessSql());
        Definition definition = definitions.of(
                Optional.of(logic).filter(unused -> !seed),
                Sql.concat(
                        Sql.of(seed ? Fingerprint.of(seedFile(draft)) : ""),
                        hookScope.askedInstant() ? Sql.EMPTY : accessories.signature()),
                config,
                rendering.named());
        boolean timed =
                incrementalScope.askedInstant() || rendering.scopes().stream().anyMatch(NodeScope::askedInstant);
        if (!timed && !incrementalHooks.sql().text().equals(hooks.sql().text())) {
            definition = definition.with(Sql.concat(Sql.of(";"), incrementalHooks.sql()));
        }
        var info = new NodeInfo(
                draft.id(),
                draft.name(),
                draft.location(),
                draft.path().folders(),
                parents,
                NodeConfigReader.read(config),
                draft.properties(),
                definition);
        Function<Sql, Query> query = sql ->
                ephemerals.query(sql, parents, rendering.named(), draft.file().orElseThrow());
        Supplier<Storage> storage = () -> new Placement(settings).storage(draft, config, accessories);
        return Optional.of(
                switch (draft.section()) {
                    case MODELS ->
                        new Model(
                                info,
                                storage.get(),
                                new MaterializationReader(
                                                config, !streams(rendering).isEmpty(), settings.dialect())
                                        .read(),
                                query.apply(rendering.sql()),
                                query.apply(rendering.incrementalSql()),
                                definitions.of(logic),
                                streams(rendering));
                    case SEEDS -> new Seed(info, storage.get(), seedFile(draft), CsvSettings.read(config));
                    case SNAPSHOTS ->
                        new Snapshot(
                                info,
                                storage.get(),
                                SnapshotConfigReader.read(config),
                                query.apply(withoutStreams(rendering)));
                    case DATA_TESTS ->
                        singularTest(info, config, query.apply(filtered(withoutStreams(rendering), config)));
                });
    }

    private Hooks hooks(Mapping config, NodeScope scope, Rendering rendering) {
        return new Hooks(
                renderer.hooks(config, "pre_hook", scope, rendering.named()),
                renderer.hooks(config, "post_hook", scope, rendering.named()));
    }

    private static Optional<Node> readerOfDisabled(Draft draft, String name) {
        if (draft.section() == Section.DATA_TESTS) {
            return Optional.empty();
        }
        throw new WarehouseException(
                draft.file().map(file -> file.locateArgument(name)).orElse(draft.location()),
                "'" + name + "' is disabled",
                "enable it, or disable this too");
    }

    private List<ChangeStream> streams(Rendering rendering) {
        List<ChangeStream> streams = rendering.scopes().stream()
                .flatMap(scope -> scope.streams().stream())
                .distinct()
                .toList();
        streams.stream().filter(stream -> ephemerals.has(stream.inputId())).forEach(stream -> {
            throw new WarehouseException(
                    rendering.draft().location(),
                    "the stream '" + stream.name() + "' reads an ephemeral model",
                    "make that a view");
        });
        return streams;
    }

    private Sql withoutStreams(Rendering rendering) {
        if (!streams(rendering).isEmpty()) {
            throw new WarehouseException(
                    rendering.draft().location(),
                    "only an incremental model can read a stream",
                    "read its table instead");
        }
        return rendering.sql();
    }

    private static Sql filtered(Sql sql, Mapping config) {
        return config.text("where")
                .map(where -> sql.nestedIn("select * from ", " as bad_rows where " + where))
                .orElse(sql);
    }

    private DataTest singularTest(NodeInfo info, Mapping config, Query query) {
        return new DataTest(
                info,
                query,
                info.parents().stream()
                        .filter(only -> info.parents().size() == 1)
                        .findFirst(),
                Optional.empty(),
                TestConfigReader.read(config),
                new Placement(settings).failures(info.name(), config));
    }

    private Path seedFile(Draft draft) {
        return requireNonNull(seedFiles.get(draft.path().path()));
    }
}
