package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.config.TestConfigReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.LateNodes;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.compile.render.YamlValues;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.config.TestConfig;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.template.Templates;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a node of each test that YAML declares on a node or its columns. */
public final class GenericTests {
    private static final String MACRO_PREFIX = "test_";
    private static final String FILTERED = "__tested_rows";
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^\\p{L}\\p{N}_-]+");

    private final CompileSettings settings;
    private final Renderer renderer;
    private final Ephemerals ephemerals;
    private final LateNodes late;
    private final Function<NodePath, Mapping> defaults;
    private final Set<String> takenNames;

    public GenericTests(
            CompileSettings settings,
            Renderer renderer,
            Ephemerals ephemerals,
            LateNodes late,
            Function<NodePath, Mapping> defaults,
            Set<String> takenNames) {
        this.settings = settings;
        this.renderer = renderer;
        this.ephemerals = ephemerals;
        this.late = late;
        this.defaults = defaults;
        this.takenNames = new HashSet<>(takenNames);
    }

    private record Entry(Node owner, Value written, Optional<ColumnDefinition> column) {}

    /** A test that has {@code mistakes} fails with them in its turn. */
    private record Unnamed(Entry entry, TestDeclaration declared, Rendered first, List<Problem> mistakes) {}

    /** Returns the tests that these nodes declare. They are rendered side by side, and named in order. */
    public List<DataTest> of(List<Node> owners, Problems problems) {
        List<Entry> entries = new ArrayList<>();
        for (Node owner : owners) {
            NodeProperties properties = owner.info().properties();
            properties.tests().forEach(test -> entries.add(new Entry(owner, test, Optional.empty())));
            for (ColumnDefinition column : properties.columns()) {
                column.tests().forEach(test -> entries.add(new Entry(owner, test, Optional.of(column))));
            }
        }
        List<DataTest> tests = new ArrayList<>();
        for (Optional<Unnamed> enabled : problems.attemptEach(entries, entry -> unnamed(entry))) {
            enabled.flatMap(test -> problems.attempt(() -> make(test))).ifPresent(tests::add);
        }
        return tests;
    }

    private Optional<Unnamed> unnamed(Entry entry) {
        var declared = TestDeclaration.of(
                entry.written(), (test, key) -> renderer.templates().macroTakes(MACRO_PREFIX + test, key));
        try {
            return render(entry.owner(), declared, entry.column(), renderer, ephemerals)
                    .map(first -> new Unnamed(entry, declared, first, List.of()));
        } catch (WarehouseException mistake) {
            if (!settings.conventions().failsNodesInTheirTurn()) {
                throw mistake;
            }

            var query = new Query(
                    Sql.EMPTY, Sql.EMPTY, new TextFile(declared.location().path(), ""), true);
            Mapping config = declared.config().filter(Set.of("tags", "meta")::contains);
            var stub = new Rendered(
                    config,
                    TestConfigReader.read(config, false),
                    query,
                    Set.of(entry.owner().id()),
                    List.of(),
                    false);
            return Optional.of(new Unnamed(entry, declared, stub, mistake.problems()));
        }
    }

    private record Rendered(
            Mapping config,
            TestConfig judging,
            Query query,
            Set<String> parents,
            List<Referent> named,
            boolean askedWarehouse) {}

    private DataTest make(Unnamed unnamed) {
        Node owner = unnamed.entry().owner();
        Optional<ColumnDefinition> column = unnamed.entry().column();
        Rendered first = unnamed.first();
        DataTest test = test(owner, unnamed.declared(), column, first);
        if (first.query().provisional()) {
            late.add(test, first.named(), (pass, branches) -> {
                if (!unnamed.mistakes().isEmpty()) {
                    throw new WarehouseException(unnamed.mistakes());
                }
                Rendered second = render(
                                owner,
                                unnamed.declared(),
                                column,
                                pass.renderer(first.parents()::contains),
                                pass.ephemerals())
                        .orElseThrow();
                return test.withQuery(second.query());
            });
        }
        return test;
    }

    /** The result is empty for a test that is disabled, or reads what is. */
    private Optional<Rendered> render(
            Node owner,
            TestDeclaration declared,
            Optional<ColumnDefinition> column,
            Renderer chosen,
            Ephemerals inlined) {
        Location location = declared.location();
        NodeScope scope = chosen.scope(owner.id(), false);
        Referent table = chosen.references().byId(owner.id()).orElseThrow();
        scope.relations().give(table);
        Function<Value.Scalar, Value> render = text -> chosen.value(text, scope);
        Mapping config = ConfigLayers.layer(
                ConfigLayers.layer(defaults.apply(NodePath.of(location.path())), tagsOf(column, location)),
                YamlValues.render(declared.config(), render));
        if (!ConfigLayers.isEnabled(config)) {
            return Optional.empty();
        }
        Optional<Sql> own = chosen.templates()
                .renderTest(
                        new Templates.TestCall(
                                declared.qualified(), declared.name(), location, table, config, declared.arguments()),
                        scope);
        if (!ConfigLayers.isEnabled(scope.config()) && own.isPresent()) {
            return Optional.empty();
        }
        Optional<Sql> filtered = own.isPresent()
                ? Optional.empty()
                : config.text("where")
                        .map(where -> Sql.of("select * from " + table.name() + " where " + where, location));
        filtered.ifPresent(rows -> {
            scope.relations()
                    .give(new Referent(FILTERED, new Relation("", FILTERED), FILTERED, FILTERED, FILTERED, FILTERED));
            scope.relations()
                    .standIn((referent, forRows) -> referent.id().equals(FILTERED)
                            ? Optional.of(scope.relations().readable(rows, forRows))
                            : Optional.empty());
        });
        Sql rendered = own.map(sql -> renderer.single(sql, new TextFile(location.path(), ""), scope))
                .orElseGet(() -> query(
                        declared,
                        filtered.isPresent() ? FILTERED : table.name(),
                        onColumn(YamlValues.render(declared.arguments(), render), column),
                        scope));
        List<Referent> named =
                Stream.concat(Stream.of(table), scope.answers().stream()).toList();
        Sql sql = chosen.bind(rendered, named);

        Set<String> parents = new LinkedHashSet<>(List.of(owner.id()));
        parents.addAll(scope.parents());
        if (parents.stream().anyMatch(chosen.references()::isDisabled)) {
            return Optional.empty();
        }
        List<Sql> ctes = new ArrayList<>(inlined.ctes(parents, location));
        filtered.ifPresent(rows -> ctes.add(chosen.bind(rows, named).nestedIn(FILTERED + " as ", "")));
        Mapping whole = ConfigLayers.layer(
                config,
                ConfigLayers.checked(Section.DATA_TESTS, scope.config())
                        .filter(key -> !config.keys().contains(key)));
        return Optional.of(new Rendered(
                whole,
                TestConfigReader.read(whole, settings.conventions().failsWarningTests()),
                new Query(
                        inlined.wrap(ctes, sql, named),
                        sql,
                        new TextFile(location.path(), ""),
                        scope.lacksAnswers() || inlined.lackAnswers(parents, location)),
                parents,
                named,
                scope.askedWarehouse()));
    }

    private Mapping onColumn(Mapping arguments, Optional<ColumnDefinition> column) {
        return column.map(own -> arguments.with(
                        "column_name",
                        Value.Scalar.ofText(
                                arguments.location(),
                                new BuiltInTests(settings.dialect()).columnSql(own.name(), own.quoted()))))
                .orElse(arguments);
    }

    private DataTest test(Node owner, TestDeclaration declared, Optional<ColumnDefinition> column, Rendered rendered) {
        Location location = declared.location();
        Optional<String> columnName =
                column.map(ColumnDefinition::name).or(() -> declared.arguments().text("column_name"));
        String name = name(owner, declared, columnName);
        Sql body = rendered.query().body();
        Sql defining = rendered.askedWarehouse()
                ? Sql.concat(
                        body,
                        Sql.of(renderer.templates()
                                .sourceOf(MACRO_PREFIX + declared.test() + " "
                                        + declared.arguments().canonical())))
                : body;
        var info = new NodeInfo(
                "test." + settings.project() + "." + name,
                name,
                location,
                NodePath.of(location.path()).folders(),
                rendered.parents(),
                NodeConfigReader.read(rendered.config()),
                NodeProperties.none(name, location),
                new Definitions(settings).of(Optional.empty(), defining, rendered.config(), rendered.named()));
        return new DataTest(
                info,
                rendered.query(),
                Optional.of(owner.id()),
                Optional.of(new DataTest.Generic(
                        declared.test(),
                        columnName,
                        declared.arguments(),
                        !renderer.templates().macroNames().contains(MACRO_PREFIX + declared.test()))),
                rendered.judging(),
                new Placement(settings).failures(name, rendered.config()));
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
            return renderer.single(rendered, new TextFile(declared.location().path(), ""), scope);
        }
        if (BuiltInTests.names().contains(declared.test())) {
            // Its arguments are checked once they have their values.
            return scope.lacksAnswers()
                    ? Sql.EMPTY
                    : Sql.of(
                            new BuiltInTests(settings.dialect()).query(declared.test(), model, arguments),
                            declared.location());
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
