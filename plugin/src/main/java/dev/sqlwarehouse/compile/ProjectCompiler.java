package dev.sqlwarehouse.compile;

import static dev.sqlwarehouse.sql.SqlText.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Declarations;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.ProjectFiles;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.SourceTable;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.Value;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.template.Globals;
import dev.sqlwarehouse.template.Templates;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Loads and compiles a project. All of its mistakes are reported together. */
public final class ProjectCompiler implements AutoCloseable {
    private final CompileSettings settings;
    private final Problems problems = new Problems();
    private final References references = new References();
    private final Placement placement;
    private final ProjectFiles files;
    private final Renderer renderer;
    private final Log log;
    private Ephemerals ephemerals = new Ephemerals(List.of());

    public ProjectCompiler(CompileSettings settings, Log log) {
        this.settings = settings;
        this.log = log;
        this.placement = new Placement(settings);
        this.files = ProjectFiles.load(settings.directory(), problems, log);
        this.renderer = new Renderer(templates(files.macros(), vars()), references, settings.runStartedAt());
    }

    private Templates templates(List<TextFile> macros, Mapping vars) {
        var globals = new Globals(settings.dialect(), settings.schema(), vars, settings.environment());
        return new Templates(settings.directory(), macros, globals, problems);
    }

    // A var's own value may use the environment, the target, and vars that are not templates themselves.
    private Mapping vars() {
        Mapping written = Declarations.vars(files.yaml(), problems)
                .filter(name -> !settings.vars().keys().contains(name));
        Mapping plain = written.filter(
                name -> !written.get(name).map(Value::canonical).orElse("").contains("${"));
        try (Templates bare = templates(List.of(), plain.overriddenBy(settings.vars()))) {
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
        List<Rendering> renderings = render(drafts.all());
        ephemerals = new Ephemerals(renderings);
        renderings.forEach(rendering -> problems.check(() -> node(rendering).ifPresent(nodes::add)));
        Set<String> singular = nodes.stream()
                .filter(DataTest.class::isInstance)
                .map(Node::name)
                .collect(toSet());
        var generic = new GenericTests(settings, renderer, ephemerals, drafts.defaults(Section.DATA_TESTS), singular);
        List.copyOf(nodes).forEach(owner -> nodes.addAll(generic.of(owner, problems)));
        Manifest manifest = new Linker(settings, problems).link(nodes);
        problems.throwIfAny();
        HiddenReferences.warn(manifest, settings.dialect(), log);
        return manifest;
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
                Fingerprint.of(referent.sql(), properties.config()));
        return enabled ? Optional.of(new Source(info, table.source(), table.relation())) : Optional.empty();
    }

    /**
     * Where a node lies may depend on its own template. So each is first assumed to lie where its YAML says, and only
     * templates that were told wrong are rendered again.
     */
    private List<Rendering> render(List<Draft> drafts) {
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

    private Optional<Node> node(Rendering rendering) {
        Draft draft = rendering.draft();
        Mapping config = rendering.config();
        Set<String> parents = rendering.parents();
        Optional<String> disabled =
                parents.stream().filter(id -> references.sqlOf(id).isEmpty()).findFirst();
        if (disabled.isPresent() && draft.section() == Section.DATA_TESTS) {
            return Optional.empty();
        }
        if (disabled.isPresent()) {
            String name = disabled.get().substring(disabled.get().lastIndexOf('.') + 1);
            throw new WarehouseException(
                    draft.file().orElseThrow().locateArgument(name),
                    "'" + name + "' is disabled",
                    "enable it, or disable this too");
        }
        NodeInfo info = draft.info(
                parents,
                config,
                Fingerprint.of(ephemerals.timelessSql(parents, draft.location()) + rendering.timelessSql(), config));
        Function<String, Query> query = sql -> new Query(
                Ephemerals.wrap(ephemerals.ctes(parents, draft.location()), sql),
                draft.file().orElseThrow());
        return Optional.of(
                switch (draft.section()) {
                    case MODELS ->
                        new Model(
                                info,
                                placement.storage(draft, config),
                                ModelConfig.read(config),
                                query.apply(rendering.sql()),
                                query.apply(rendering.incrementalSql()));
                    case SEEDS ->
                        new Seed(
                                info,
                                placement.storage(draft, config),
                                requireNonNull(files.seeds().get(draft.path().path())),
                                SeedConfig.read(config));
                    case SNAPSHOTS ->
                        new Snapshot(
                                info,
                                placement.storage(draft, config),
                                SnapshotConfig.read(config),
                                query.apply(rendering.sql()));
                    case DATA_TESTS ->
                        new DataTest(
                                info,
                                query.apply(config.text("where")
                                        .map(where -> "select * from " + SqlText.nested(rendering.sql())
                                                + " as bad_rows where " + where)
                                        .orElse(rendering.sql())),
                                parents.size() == 1 ? parents.stream().findFirst() : Optional.empty(),
                                Optional.empty(),
                                TestConfig.read(config));
                });
    }

    @Override
    public void close() {
        renderer.templates().close();
    }
}
