package dev.sqlwarehouse.compile;

import static dev.sqlwarehouse.sql.SqlText.quote;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Declarations;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.ModelPackage;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.ProjectFiles;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.SourceTable;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.Value;
import dev.sqlwarehouse.template.Globals;
import dev.sqlwarehouse.template.Templates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Loads and compiles a project. All of its mistakes are reported together. */
public final class ProjectCompiler implements AutoCloseable {
    private final CompileSettings settings;
    private final Problems problems = new Problems();
    private final References references = new References();
    private final Placement placement;
    private final ProjectFiles files;
    private final Mapping vars;
    private final Renderer renderer;
    private final Log log;
    private Ephemerals ephemerals = new Ephemerals(List.of());

    public ProjectCompiler(CompileSettings settings, List<ModelPackage> packages, Log log) {
        this.settings = settings;
        this.log = log;
        this.placement = new Placement(settings);
        this.files = ProjectFiles.load(settings.directory(), packages, problems, log);
        this.vars = vars();
        this.renderer = new Renderer(templates(files.macros(), vars, Map.of()), references, settings.runStartedAt());
    }

    private Templates templates(List<TextFile> macros, Mapping visibleVars, Map<String, String> moreEnvironment) {
        Map<String, String> environment = new HashMap<>(settings.environment());
        environment.putAll(moreEnvironment);
        var globals = new Globals(settings.dialect(), settings.schema(), visibleVars, environment);
        return new Templates(settings.directory(), macros, globals, problems);
    }

    // A var's own value may use the environment, the target, and vars that are not templates themselves.
    private Mapping vars() {
        Mapping written = Declarations.vars(files.yaml(), problems)
                .filter(name -> !settings.vars().keys().contains(name));
        Mapping plain = written.filter(
                name -> !written.get(name).map(Value::canonical).orElse("").contains("${"));
        try (Templates bare = templates(List.of(), plain.overriddenBy(settings.vars()), Map.of())) {
            var scope = new YamlScope(settings.runStartedAt());
            return YamlValues.renderDocument(written, bare, scope, problems).overriddenBy(settings.vars());
        }
    }

    public Manifest compile() {
        List<Mapping> documents = files.yaml().stream()
                .map(document -> document.filter(key -> !key.equals("vars")))
                .map(document -> YamlValues.renderDocument(
                        document, renderer.templates(), new YamlScope(settings.runStartedAt()), problems))
                .toList();
        var declarations = new Declarations(documents, problems);
        List<Node> nodes = new ArrayList<>();
        declarations
                .sources()
                .forEach(table -> problems.check(() -> source(table).ifPresent(nodes::add)));
        var drafts = new Drafts(settings.project(), files, declarations, problems);
        assumePlaces(drafts.all());
        var ingestion = new Ingestion(settings, references);
        Map<String, Source> sources = byName(nodes, Source.class);
        declarations
                .listed("pipes")
                .forEach(pipe ->
                        problems.check(() -> ingestion.pipe(pipe, sources).ifPresent(nodes::add)));
        declarations.listed("streams").forEach(stream -> problems.check(() -> ingestion.declareStream(stream)));
        List<Rendering> renderings = render(drafts.all());
        ephemerals = new Ephemerals(renderings);
        var maker = new NodeMaker(settings, renderer, ephemerals, files.seeds());
        renderings.forEach(
                rendering -> problems.check(() -> maker.make(rendering).ifPresent(nodes::add)));
        Set<String> singular = nodes.stream()
                .filter(DataTest.class::isInstance)
                .map(Node::name)
                .collect(toSet());
        var generic = new GenericTests(settings, renderer, ephemerals, drafts.defaults(Section.DATA_TESTS), singular);
        List.copyOf(nodes).forEach(owner -> nodes.addAll(generic.of(owner, problems)));
        var unitTests = new UnitTests(
                settings,
                renderer,
                ephemerals,
                byName(nodes, Model.class),
                (more, environment) -> templates(files.macros(), vars.overriddenBy(more), environment));
        declarations
                .listed("unit_tests")
                .forEach(test -> problems.check(() -> unitTests.compile(test).ifPresent(nodes::add)));
        Manifest manifest = new Linker(settings, problems)
                .link(nodes, hooks(documents, "on-run-start"), hooks(documents, "on-run-end"));
        problems.throwIfAny();
        HiddenReferences.warn(manifest, settings.dialect(), log);
        return manifest;
    }

    private static <N extends Node> Map<String, N> byName(List<Node> nodes, Class<N> type) {
        return nodes.stream().filter(type::isInstance).collect(toMap(Node::name, type::cast, (first, second) -> first));
    }

    private List<Hook> hooks(List<Mapping> documents, String key) {
        return documents.stream()
                .flatMap(document ->
                        problems
                                .attempt(
                                        () -> Hook.read(document, key, renderer.templates(), renderer.scope("", false)))
                                .stream())
                .flatMap(List::stream)
                .toList();
    }

    /** Compiles a template that is not part of the project, after {@link #compile}. */
    public Query compileQuery(TextFile file) {
        NodeScope scope = renderer.scope("", false);
        String text = renderer.templates().render(renderer.templates().parse(file.text(), file.location()), scope);
        return new Query(
                Ephemerals.wrap(ephemerals.ctes(scope.parents(), file.location()), Renderer.query(text, file)), file);
    }

    private Optional<Node> source(SourceTable table) {
        NodeProperties properties = table.properties();
        String id = "source." + settings.project() + "." + table.source() + "." + properties.name();
        boolean enabled = Configs.isEnabled(properties.config());
        var referent = new References.Referent(id, settings.dialect().name(table.relation()), enabled);
        if (!references.putSource(table.source(), properties.name(), referent)) {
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
                properties.config(),
                properties,
                settings.fingerprint(referent.sql(), properties.config()));
        return enabled ? Optional.of(Source.of(info, table)) : Optional.empty();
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
            String assumed = new Problems()
                    .attempt(() -> placement.referent(draft, draft.inherited()).sql())
                    .orElse(quote(draft.name()));
            references.putRef(draft.name(), new References.Referent(draft.id(), assumed, true));
        }
    }

    private List<Rendering> render(List<Draft> drafts) {
        List<Rendering> first = new ArrayList<>();
        for (Draft draft : drafts) {
            problems.check(() -> {
                Rendering rendering = Rendering.of(draft, renderer);
                if (draft.section() != Section.DATA_TESTS) {
                    references.putRef(draft.name(), placement.referent(draft, rendering.config()));
                }
                first.add(rendering);
            });
        }
        return first.stream()
                .filter(rendering -> Configs.isEnabled(rendering.config()))
                .flatMap(rendering ->
                        problems
                                .attempt(() ->
                                        rendering.isOutdated() ? Rendering.of(rendering.draft(), renderer) : rendering)
                                .stream())
                .toList();
    }

    @Override
    public void close() {
        renderer.templates().close();
    }
}
