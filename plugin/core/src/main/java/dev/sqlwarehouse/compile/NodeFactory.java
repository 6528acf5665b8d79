package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.config.ConstraintsReader;
import dev.sqlwarehouse.compile.config.MaterializationReader;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.config.SnapshotConfigReader;
import dev.sqlwarehouse.compile.config.StorageReader;
import dev.sqlwarehouse.compile.config.TestConfigReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.LateNodes;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.compile.render.Places;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.compile.render.Rendering;
import dev.sqlwarehouse.compile.render.SecondPass;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Definition;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.StartStatement;
import dev.sqlwarehouse.manifest.Surroundings;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.stored.Fingerprint;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes the node of a rendered draft. */
record NodeFactory(
        CompileSettings settings,
        Renderer renderer,
        Ephemerals ephemerals,
        LateNodes late,
        Map<String, Path> seedFiles,
        Map<String, Source> sourcesById,
        List<StartStatement> startStatements) {
    /** The result is empty for a singular test that reads a disabled node. */
    Optional<Node> make(Rendering rendering) {
        Draft draft = rendering.draft();
        Mapping config = rendering.config();
        NodeHooks hooks = NodeHooks.of(rendering, renderer, late);
        NodeScope constraining = renderer.scope(draft.id(), false);
        List<NodeScope> scopes = Stream.concat(hooks.fullScopes().stream(), Stream.of(constraining))
                .toList();
        Storage storage = StorageReader.read(
                draft.section() == Section.DATA_TESTS
                        ? Storage.NOWHERE
                        : new Placement(settings).storage(draft, config),
                config,
                draft.properties(),
                settings.dialect(),
                hooks.full(),
                hooks.incremental(),
                constraints(draft, constraining));
        Set<String> parents = rendering.parents();
        Stream.concat(hooks.parents(), constraining.parents().stream())
                .filter(id -> !id.equals(draft.id()))
                .forEach(parents::add);
        Optional<String> disabled =
                parents.stream().filter(renderer.references()::isDisabled).findFirst();
        if (disabled.isPresent()) {
            return readerOfDisabled(
                    draft, disabled.get().substring(disabled.get().lastIndexOf('.') + 1));
        }
        refuseOtherZone(storage, rendering);
        var definitions = new Definitions(settings);
        boolean seed = draft.section() == Section.SEEDS;
        Sql logic = Sql.concat(ephemerals.timelessSql(parents, draft.location()), rendering.timelessSql());
        Definition definition = definitions.of(
                seed ? Optional.empty() : Optional.of(logic),
                Sql.concat(
                        Sql.of((seed ? Fingerprint.of(seedFile(draft)) : "")
                                + hooks.source(rendering, renderer.templates())),
                        scopes.stream().anyMatch(NodeScope::askedInstant)
                                ? Sql.EMPTY
                                : portableSignature(storage, scopes)),
                config,
                rendering.named());
        boolean timed = hooks.incrementalScopes().stream().anyMatch(NodeScope::askedInstant)
                || rendering.scopes().stream().anyMatch(NodeScope::askedInstant);
        Sql addition = Sql.of(declaredElsewhere(rendering, parents));
        if (!timed
                && !hooks.incremental().sql().text().equals(hooks.full().sql().text())) {
            addition = Sql.concat(
                    addition, Sql.concat(Sql.of(";"), hooks.incremental().sql()));
        }
        if (!addition.text().isEmpty()) {
            definition = definition.with(addition);
        }
        Surroundings surroundings = seed
                ? Surroundings.NONE
                : surroundings(
                        rendering, parents, storage, logic.text() + hooks.source(rendering, renderer.templates()));
        boolean holdsInstant = rendering.scopes().stream().anyMatch(NodeScope::askedInstant)
                || ephemerals.holdInstant(parents, draft.location());
        definition = definition.in(surroundings, holdsInstant ? timelessQueries(rendering, parents) : List.of());
        var info = new NodeInfo(
                draft.id(),
                draft.name(),
                draft.location(),
                draft.path().folders(),
                parents,
                NodeConfigReader.read(config),
                draft.properties(),
                definition);

        Node node = switch (draft.section()) {
            case MODELS -> model(info, storage, rendering, definitions.of(logic).in(surroundings, List.of()));
            case SEEDS ->
                new Seed(info, storage, seedFile(draft), settings.conventions().csvOptions(draft, config));
            case SNAPSHOTS ->
                new Snapshot(
                        info, storage, SnapshotConfigReader.read(config), query(rendering, false, parents, ephemerals));
            case DATA_TESTS -> singularTest(info, config, query(rendering, false, parents, ephemerals));
        };
        if (node.queries().stream().anyMatch(Query::provisional) || rendering.askedWarehouse()) {
            List<Referent> named = new ArrayList<>(rendering.named());
            node.queries().forEach(query -> named.addAll(query.sql().referents()));
            late.add(node, named, (pass, branches) -> again(node, rendering, pass, branches));
        }
        return Optional.of(node);
    }

    private List<Sql> timelessQueries(Rendering rendering, Set<String> parents) {
        UnaryOperator<Rendering> fixed = some -> Rendering.of(some.draft(), renderer.at(Instant.EPOCH), new Problems());
        Rendering own = fixed.apply(rendering);
        Ephemerals inlined = ephemerals.replacing(fixed);
        Sql full = query(own, false, parents, inlined).sql();
        Sql incremental = query(own, true, parents, inlined).sql();
        return full.text().equals(incremental.text()) ? List.of(full) : List.of(full, incremental);
    }

    private void refuseOtherZone(Storage storage, Rendering rendering) {
        if (settings.dialect()
                .functions(settings.zone())
                .dependsOnZone(rendering.timelessSql().text())) {
            storage.hooks().before().stream()
                    .filter(hook -> hook.setsTimeZone()
                            && !hook.sql()
                                    .text()
                                    .contains(SqlText.literal(settings.zone().getId())))
                    .forEach(hook -> {
                        throw new WarehouseException(
                                hook.location(),
                                "this hook sets a time zone, under which the query's sql.* helpers would shift times",
                                "set warehouse.timeZone in its place");
                    });
        }
    }

    /** {@code source} has the template's own text and its macros wherever it reads the warehouse. */
    private Surroundings surroundings(Rendering rendering, Set<String> parents, Storage storage, String source) {
        boolean late = rendering.askedWarehouse()
                || ephemerals.askWarehouse(parents, rendering.draft().location())
                || storage.hooks().all().anyMatch(hook -> hook.again().isPresent());
        String computed = late ? renderer.templates().reachedByComputedNames(source) : "";
        return new Surroundings(
                settings.zoneOrigin() == CompileSettings.ZoneOrigin.SERVER ? TimeZones.UTC : settings.zone(),
                settings.zoneOrigin() == CompileSettings.ZoneOrigin.SETTING,
                StartStatement.behind(source + "\n;" + Buildable.allSql(List.of(), storage), startStatements).stream()
                        .map(StartStatement::digest)
                        .toList(),
                computed.isEmpty() ? "" : Fingerprint.of(computed).substring(0, 12));
    }

    private Model model(NodeInfo info, Storage storage, Rendering rendering, Definition logic) {
        Optional<Materialization.Scripted> script = settings.conventions().scriptedAs(info.id());
        if (script.isPresent() && !streams(rendering).isEmpty()) {
            throw new WarehouseException(
                    info.location(),
                    "a model that a materialization in Jinja builds cannot read a stream",
                    "read its table, or remove what has it scripted");
        }
        Materialization asked = script.isPresent()
                ? script.get()
                : new MaterializationReader(
                                rendering.config(), !streams(rendering).isEmpty())
                        .read();
        Query full = query(rendering, false, info.parents(), ephemerals);
        // A view on one of the base's relations could keep production from rebuilding that.
        Places places = settings.places();
        boolean leansOnBase = places.isSandbox()
                && asked instanceof Materialization.View
                && !places.isInBase(info.id())
                && Stream.concat(info.parents().stream(), full.sql().tablesRead().stream())
                        .anyMatch(places::isInBase);
        // So could a script's view, and one over files would have the sandbox write those.
        boolean scriptsView = places.isSandbox()
                && !places.isInBase(info.id())
                && script.filter(own -> own.builds() == NodeKind.VIEW || own.builds() == NodeKind.MATERIALIZED_VIEW)
                        .isPresent();
        return new Model(
                info,
                storage,
                leansOnBase || scriptsView ? new Materialization.Table() : asked,
                full,
                query(rendering, true, info.parents(), ephemerals),
                logic,
                streams(rendering));
    }

    private Node again(Node first, Rendering provisional, SecondPass pass, SecondRenderings.Branches branches) {
        Set<String> parents = first.info().parents();
        Renderer connected = pass.renderer(id -> parents.contains(id)
                || provisional.named().stream().anyMatch(named -> named.id().equals(id)));
        Rendering rendering = provisional.again(connected, branches);
        Function<Boolean, Query> query = incremental -> query(rendering, incremental, parents, pass.ephemerals());
        if (first instanceof DataTest test) {
            return test.withQuery(query.apply(false));
        }
        NodeHooks hooks = NodeHooks.of(rendering, renderer, late);
        Storage storage = ((Buildable) first).storage().withHooks(hooks.full(), hooks.incremental());
        if (first instanceof Model model) {
            return new Model(
                    model.info(),
                    storage,
                    model.materialization(),
                    query.apply(false),
                    query.apply(true),
                    model.logic(),
                    model.streams());
        }
        return first instanceof Seed seed
                ? new Seed(seed.info(), storage, seed.file(), seed.options())
                : new Snapshot(first.info(), storage, ((Snapshot) first).config(), query.apply(false));
    }

    private Query query(Rendering rendering, boolean incremental, Set<String> parents, Ephemerals inlined) {
        Sql body = switch (rendering.draft().section()) {
            case MODELS -> incremental ? rendering.incrementalSql() : rendering.sql();
            case DATA_TESTS -> filtered(withoutStreams(rendering), rendering.config());
            default -> withoutStreams(rendering);
        };
        return inlined.query(
                body,
                parents,
                rendering.named(),
                rendering.draft().file().orElseThrow(),
                rendering.lacksAnswers(incremental));
    }

    private ConstraintsReader constraints(Draft draft, NodeScope scope) {
        return new ConstraintsReader(
                written -> {
                    String text = renderer.value(written, scope).asText("a constraint");
                    for (Referent named : scope.answers()) {
                        if (text.contains(named.name())) {
                            // A constraint holds the name as text.
                            scope.computedWith(named);
                            if (ephemerals.has(named.id())) {
                                throw new WarehouseException(
                                        written.location(),
                                        "a constraint cannot refer to an ephemeral model",
                                        "make that a view");
                            }
                        }
                    }
                    return text;
                },
                renderer.references().byId(draft.id()).map(Referent::name).orElse(""));
    }

    private Sql portableSignature(Storage storage, List<NodeScope> scopes) {
        return storage.contract().constraints().isEmpty()
                ? storage.signature()
                : renderer.bind(
                        storage.signature(),
                        scopes.stream()
                                .flatMap(scope -> scope.answers().stream())
                                .toList());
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
                info.parents().size() == 1 ? info.parents().stream().findFirst() : Optional.empty(),
                Optional.empty(),
                TestConfigReader.read(config, settings.conventions().failsWarningTests()),
                new Placement(settings).failures(info.name(), config));
    }

    private Path seedFile(Draft draft) {
        return requireNonNull(seedFiles.get(draft.path().path()));
    }

    /** Returns what its streams and sources say of how it is to read them. */
    private String declaredElsewhere(Rendering rendering, Set<String> parents) {
        boolean batched = rendering
                .config()
                .text("incremental_strategy")
                .filter("microbatch"::equalsIgnoreCase)
                .isPresent();
        return Stream.concat(
                        streams(rendering).stream().map(stream -> stream.name() + " " + stream.mode()),
                        parents.stream()
                                .filter(id -> batched)
                                .flatMap(id -> Stream.ofNullable(sourcesById.get(id)))
                                .flatMap(
                                        source -> source
                                                .info()
                                                .config()
                                                .eventTime()
                                                .map(column -> source.name() + " " + column)
                                                .stream()))
                .sorted()
                .collect(joining(";"));
    }
}
