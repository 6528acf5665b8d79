package dev.sqlwarehouse.compile;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.config.SourceReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.LateNodes;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.compile.render.References;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.compile.render.Rendering;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.StartStatement;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.project.Declarations;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.SourceTable;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Segment;
import dev.sqlwarehouse.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Loads and compiles a project. It keeps nothing from one compilation to the next. */
public final class ProjectCompiler {
    private final ProjectReader.Contents contents;
    private final CompileSettings settings;
    private final Problems problems;
    private final References references;
    private final Placement placement;

    private final Renderer renderer;
    private Optional<AdHocTemplates> adHoc = Optional.empty();
    private Optional<CompiledParts> parts = Optional.empty();

    private ProjectCompiler(
            ProjectReader reader, CompileSettings given, Map<String, Referent> deferred, Problems problems) {
        this.references = new References(deferred);
        this.contents = reader.read(given, problems);
        this.settings = given.following(contents.conventions());
        this.problems = problems;
        this.placement = new Placement(settings);
        this.renderer = new Renderer(contents.templates(), references, settings);
    }

    /** Templates are given the {@code deferred} referent of each of these ids in place of the node's own. */
    public static Compilation compile(ProjectReader reader, CompileSettings settings, Map<String, Referent> deferred) {
        var problems = new Problems();
        Optional<ProjectCompiler> compiler =
                problems.attempt(() -> new ProjectCompiler(reader, settings, deferred, problems));
        Optional<Manifest> manifest = compiler.flatMap(loaded -> problems.attempt(loaded::link));
        return new Compilation(
                manifest, problems, compiler.flatMap(loaded -> loaded.adHoc), compiler.flatMap(loaded -> loaded.parts));
    }

    private Manifest link() {
        Declarations declarations = contents.declarations();
        List<Node> nodes = new ArrayList<>();
        declarations
                .sources()
                .forEach(table -> problems.check(() -> source(table).ifPresent(nodes::add)));
        assumePlaces(contents.drafts());
        var ingestion = new IngestCompiler(settings, references);
        Map<String, Source> sources = byName(nodes, Source.class);
        declarations
                .listed("pipes")
                .forEach(pipe ->
                        problems.check(() -> ingestion.pipe(pipe, sources).ifPresent(nodes::add)));
        declarations.listed("streams").forEach(stream -> problems.check(() -> ingestion.declareStream(stream)));
        List<Rendering> renderings = render(contents.drafts());
        var ephemerals = new Ephemerals(renderings, settings.dialect());
        var late = new LateNodes(renderer, ephemerals);
        adHoc = Optional.of(new AdHocTemplates(renderer, ephemerals, late));
        List<Hook> start = adHoc.get().hooks(contents.hooks(), "on-run-start", problems);
        var maker = new NodeFactory(
                settings,
                renderer,
                ephemerals,
                late,
                contents.seeds(),
                sources.values().stream().collect(toMap(Source::id, source -> source)),
                StartStatement.of(start));
        problems.attemptEach(renderings, new FaultyNodes(maker)::make).forEach(node -> node.ifPresent(nodes::add));
        var assembly = new Assembly(contents, maker, problems);
        nodes.addAll(assembly.testsOf(nodes, nodes, test -> true));
        var exposures = new Exposures(settings, renderer);
        declarations
                .listed("exposures")
                .forEach(exposure ->
                        problems.check(() -> exposures.compile(exposure).ifPresent(nodes::add)));

        List<Hook> end = adHoc.get().hooks(contents.hooks(), "on-run-end", problems);
        Manifest manifest = assembly.link(nodes, start, end, Map.of());
        parts = Optional.of(new CompiledParts(
                contents,
                maker,
                renderings.stream().collect(toMap(rendering -> rendering.draft().id(), rendering -> rendering)),
                manifest));
        return manifest;
    }

    static <N extends Node> Map<String, N> byName(Collection<Node> nodes, Class<N> type) {
        return nodes.stream().filter(type::isInstance).collect(toMap(Node::name, type::cast, (first, second) -> first));
    }

    private Optional<Node> source(SourceTable table) {
        NodeProperties properties = table.properties();
        String id = "source." + settings.project() + "." + table.source() + "." + properties.name();
        boolean enabled = ConfigLayers.isEnabled(properties.config());
        Referent referent = placement.source(
                id,
                SourceReader.relationOf(table, settings.dialect()),
                table.relation().name());
        if (!references.putSource(table.source(), properties.name(), referent, enabled)) {
            throw new WarehouseException(
                    properties.location(),
                    "the table " + table.source() + "." + properties.name() + " is declared twice",
                    "keep one");
        }
        var info = new NodeInfo(
                id,
                properties.name(),
                properties.location(),
                NodePath.of(properties.location().path()).folders(),
                Set.of(),
                NodeConfigReader.read(properties.config()),
                properties,
                new Definitions(settings)
                        .of(
                                Optional.empty(),
                                new Sql(List.of(new Segment.Hole(referent, properties.location()))),
                                properties.config(),
                                List.of()));
        return enabled
                ? Optional.of(SourceReader.read(
                        info,
                        new SourceTable(table.source(), referent.relation(), properties),
                        settings.conventions().failsWarningFreshness()))
                : Optional.empty();
    }

    /**
     * Where a node lies may depend on its own template. So each is first assumed to lie where its YAML says, and only
     * templates that were told wrong are rendered again.
     */
    private void assumePlaces(List<Draft> drafts) {
        List<Draft> referable = drafts.stream()
                .filter(draft -> draft.section() != Section.DATA_TESTS)
                .toList();
        for (Draft draft : referable) {
            // A mistake here is reported below, unless the template's own config mends it.
            Referent assumed = new Problems()
                    .attempt(() -> placement.referent(draft, draft.inherited()))
                    .orElseGet(() -> placement.referent(draft.id(), new Relation("", draft.name())));
            references.putRef(settings.conventions().refName(draft), assumed, true);
        }
    }

    private List<Rendering> render(List<Draft> drafts) {
        List<Rendering> placed = new ArrayList<>();
        for (Rendering rendering : problems.attemptEach(drafts, (draft, own) -> Rendering.of(draft, renderer, own))) {
            Draft draft = rendering.draft();
            problems.check(() -> {
                if (draft.section() != Section.DATA_TESTS) {
                    references.putRef(
                            settings.conventions().refName(draft),
                            placement.referent(draft, rendering.config()),
                            ConfigLayers.isEnabled(rendering.config()));
                }
                placed.add(rendering);
            });
        }
        placed.removeIf(rendering -> !ConfigLayers.isEnabled(rendering.config()));
        return problems.attemptEach(
                placed,
                (rendering, own) ->
                        rendering.isOutdated() ? Rendering.of(rendering.draft(), renderer, own) : rendering);
    }
}
