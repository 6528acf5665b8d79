package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.sql.SqlText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes the node of a rendered draft. */
record NodeMaker(CompileSettings settings, Renderer renderer, Ephemerals ephemerals, Map<String, Path> seedFiles) {
    /** Empty for a singular test that reads a disabled node. */
    Optional<Node> make(Rendering rendering) {
        Draft draft = rendering.draft();
        Mapping config = rendering.config();
        NodeScope hookScope = renderer.scope(draft.id(), false);
        Aftercare aftercare = Aftercare.read(
                config,
                draft.properties(),
                settings.dialect(),
                key -> Hook.read(config, key, renderer.templates(), hookScope));
        Set<String> parents = rendering.parents();
        hookScope.parents().stream().filter(id -> !id.equals(draft.id())).forEach(parents::add);
        Optional<String> disabled = parents.stream()
                .filter(id -> renderer.references().sqlOf(id).isEmpty())
                .findFirst();
        if (disabled.isPresent()) {
            return readerOfDisabled(
                    draft, disabled.get().substring(disabled.get().lastIndexOf('.') + 1));
        }
        String logic = draft.section() == Section.SEEDS
                ? Fingerprint.of(seedFile(draft))
                : Fingerprint.of(
                        settings.portable(ephemerals.timelessSql(parents, draft.location()) + rendering.timelessSql()));
        NodeInfo info = draft.info(
                parents,
                config,
                settings.fingerprint(logic + (hookScope.askedInstant() ? "" : aftercare.signature()), config));
        Function<String, Query> query = sql -> new Query(
                Ephemerals.wrap(ephemerals.ctes(parents, draft.location()), sql),
                draft.file().orElseThrow());
        Supplier<Storage> storage = () -> new Placement(settings).storage(draft, config, aftercare);
        return Optional.of(
                switch (draft.section()) {
                    case MODELS ->
                        new Model(
                                info,
                                storage.get(),
                                new ModelConfig(config, !streams(rendering).isEmpty(), settings.dialect()).read(),
                                query.apply(rendering.sql()),
                                query.apply(rendering.incrementalSql()),
                                logic,
                                streams(rendering));
                    case SEEDS -> new Seed(info, storage.get(), seedFile(draft), CsvSettings.read(config));
                    case SNAPSHOTS ->
                        new Snapshot(
                                info,
                                storage.get(),
                                SnapshotConfig.read(config),
                                query.apply(withoutStreams(rendering)));
                    case DATA_TESTS -> singularTest(info, query.apply(filtered(withoutStreams(rendering), config)));
                });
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
        streams.stream()
                .filter(stream -> !ephemerals
                        .ctes(Set.of(stream.inputId()), rendering.draft().location())
                        .isEmpty())
                .forEach(stream -> {
                    throw new WarehouseException(
                            rendering.draft().location(),
                            "the stream '" + stream.name() + "' reads an ephemeral model",
                            "make that a view");
                });
        return streams;
    }

    private String withoutStreams(Rendering rendering) {
        if (!streams(rendering).isEmpty()) {
            throw new WarehouseException(
                    rendering.draft().location(),
                    "only an incremental model can read a stream",
                    "read its table instead");
        }
        return rendering.sql();
    }

    private static String filtered(String sql, Mapping config) {
        return config.text("where")
                .map(where -> "select * from " + SqlText.nested(sql) + " as bad_rows where " + where)
                .orElse(sql);
    }

    private DataTest singularTest(NodeInfo info, Query query) {
        return new DataTest(
                info,
                query,
                info.parents().stream()
                        .filter(only -> info.parents().size() == 1)
                        .findFirst(),
                Optional.empty(),
                TestConfig.read(info.config()),
                new Placement(settings).failures(info));
    }

    private Path seedFile(Draft draft) {
        return requireNonNull(seedFiles.get(draft.path().path()));
    }
}
