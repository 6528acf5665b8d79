package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.FolderDefaults;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.config.TestConfigReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.compile.render.YamlValues;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a node of each test that YAML declares on a node or its columns. */
public final class GenericTests {
    private static final String MACRO_PREFIX = "test_";
    private static final String FILTERED = "__tested_rows";
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^\\p{L}\\p{N}_-]+");
    private static final Pattern BARE_REFERENCE = Pattern.compile("\\s*(ref|source)\\s*\\(.*\\)\\s*");

    private final CompileSettings settings;
    private final Renderer renderer;
    private final Ephemerals ephemerals;
    private final FolderDefaults defaults;
    private final Set<String> takenNames;

    public GenericTests(
            CompileSettings settings,
            Renderer renderer,
            Ephemerals ephemerals,
            FolderDefaults defaults,
            Set<String> takenNames) {
        this.settings = settings;
        this.renderer = renderer;
        this.ephemerals = ephemerals;
        this.defaults = defaults;
        this.takenNames = new HashSet<>(takenNames);
    }

    public List<DataTest> of(Node owner, Problems problems) {
        List<DataTest> tests = new ArrayList<>();
        BiConsumer<Value, Optional<ColumnDefinition>> add = (entry, column) -> problems.check(
                () -> make(owner, TestDeclaration.of(entry), column).ifPresent(tests::add));
        NodeProperties properties = owner.info().properties();
        properties.tests().forEach(entry -> add.accept(entry, Optional.empty()));
        properties.columns().forEach(column -> column.tests().forEach(entry -> add.accept(entry, Optional.of(column))));
        return tests;
    }

    private Optional<DataTest> make(Node owner, TestDeclaration declared, Optional<ColumnDefinition> column) {
        Location location = declared.location();
        NodePath path = NodePath.of(location.path());
        NodeScope scope = renderer.scope(owner.id(), false);
        Function<Value.Scalar, Value> render = text -> render(text, scope);
        Mapping config = ConfigLayers.layer(
                ConfigLayers.layer(defaults.of(path), tagsOf(column, location)),
                YamlValues.render(declared.config(), render));
        if (!ConfigLayers.isEnabled(config)) {
            return Optional.empty();
        }
        Mapping arguments = YamlValues.render(declared.arguments(), render);
        if (column.isPresent()) {
            String sql = new BuiltInTests(settings.dialect())
                    .columnSql(column.get().name(), column.get().quoted());
            arguments = arguments.with("column_name", Value.Scalar.ofText(location, sql));
        }
        Referent table = renderer.references().byId(owner.id()).orElseThrow();
        Optional<String> filter = config.text("where");
        Sql rendered = query(declared, filter.isPresent() ? FILTERED : table.name(), arguments, scope);
        List<Referent> named =
                Stream.concat(Stream.of(table), scope.answers().stream()).toList();
        Sql sql = renderer.bind(rendered, named);
        Set<String> parents = new LinkedHashSet<>(List.of(owner.id()));
        parents.addAll(scope.parents());
        if (parents.stream().anyMatch(renderer.references()::isDisabled)) {
            return Optional.empty();
        }
        List<Sql> ctes = new ArrayList<>(ephemerals.ctes(parents, location));
        filter.ifPresent(where ->
                ctes.add(renderer.bind(Sql.of("select * from " + table.name() + " where " + where, location), named)
                        .nestedIn(FILTERED + " as ", "")));
        Mapping resolved = ConfigLayers.layer(
                config,
                ConfigLayers.checked(Section.DATA_TESTS, scope.config())
                        .filter(key -> !config.keys().contains(key)));
        Optional<String> columnName =
                column.map(ColumnDefinition::name).or(() -> declared.arguments().text("column_name"));
        String name = name(owner, declared, columnName);
        var info = new NodeInfo(
                "test." + settings.project() + "." + name,
                name,
                location,
                path.folders(),
                parents,
                NodeConfigReader.read(resolved),
                NodeProperties.none(name, location),
                new Definitions(settings).of(Optional.empty(), sql, resolved, named));
        return Optional.of(new DataTest(
                info,
                new Query(ephemerals.wrap(ctes, sql, named), sql, new TextFile(location.path(), "")),
                Optional.of(owner.id()),
                Optional.of(new DataTest.Generic(
                        declared.test(),
                        columnName,
                        declared.arguments(),
                        !renderer.templates().macroNames().contains(MACRO_PREFIX + declared.test()))),
                TestConfigReader.read(resolved),
                new Placement(settings).failures(name, resolved)));
    }

    private Sql query(TestDeclaration declared, String model, Mapping arguments, NodeScope scope) {
        Set<String> macros = renderer.templates().macroNames();
        if (macros.contains(MACRO_PREFIX + declared.test())) {
            Mapping all = new Mapping(
                    declared.location(),
                    arguments
                            .with("model", Value.Scalar.ofText(declared.location(), model))
                            .entries());
            Sql rendered = renderer.templates().renderMacro(MACRO_PREFIX + declared.test(), all, scope);
            return renderer.query(rendered, new TextFile(declared.location().path(), ""), List.of());
        }
        if (BuiltInTests.names().contains(declared.test())) {
            return Sql.of(
                    new BuiltInTests(settings.dialect()).query(declared.test(), model, arguments), declared.location());
        }
        List<String> known = new ArrayList<>(BuiltInTests.names());
        macros.stream()
                .filter(macro -> macro.startsWith(MACRO_PREFIX))
                .forEach(macro -> known.add(macro.substring(MACRO_PREFIX.length())));
        throw new WarehouseException(
                declared.location(),
                "there is no test named '" + declared.test() + "'",
                Spelling.nearest(declared.test(), known)
                        .map(near -> "did you mean '" + near + "'?")
                        .orElse("define <#macro " + MACRO_PREFIX + declared.test()
                                + " model column_name> under macros/"));
    }

    // dbt writes "to: ref('x')" without template marks.
    private Value render(Value.Scalar text, NodeScope scope) {
        return BARE_REFERENCE.matcher(text.text()).matches()
                ? renderer.templates().evaluate(text, scope)
                : renderer.templates().interpolate(text, scope);
    }

    private static Mapping tagsOf(Optional<ColumnDefinition> column, Location location) {
        List<Value> tags = column.map(ColumnDefinition::tags).orElse(List.of()).stream()
                .<Value>map(tag -> Value.Scalar.ofText(location, tag))
                .toList();
        return tags.isEmpty()
                ? Mapping.empty(location)
                : Mapping.empty(location).with("tags", new Value.Sequence(location, tags));
    }

    private String name(Node owner, TestDeclaration declared, Optional<String> column) {
        String made = (owner instanceof Source ? "source_" : "") + declared.test() + "_" + owner.name()
                + column.map("_"::concat).orElse("");
        String name = NOT_IN_A_NAME.matcher(declared.name().orElse(made)).replaceAll("_");
        if (declared.name().isEmpty() && takenNames.contains(name)) {
            String details = owner.id()
                    + declared.arguments().canonical()
                    + declared.config().canonical();
            name += "_" + Fingerprint.of(details).substring(0, 6);
        }
        if (!takenNames.add(name)) {
            throw new WarehouseException(
                    declared.location(),
                    "there is already a test named '" + name + "'",
                    "remove one, or give it another name");
        }
        return name;
    }
}
