package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.InlineCsv;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.Templates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compiles the entries under {@code unit_tests}. */
public record UnitTests(
        CompileSettings settings,
        Renderer renderer,
        Ephemerals ephemerals,
        Map<String, Model> models,
        Overrider overrider) {
    /** Makes templates that see other vars and environment variables. */
    public interface Overrider {
        Templates templates(Mapping vars, Map<String, String> environment);
    }

    /** Empty for a test that is disabled, or whose model is. */
    public Optional<UnitTest> compile(Mapping written) {
        written.allowOnly("a unit test", "name", "description", "model", "given", "expect", "overrides", "config");
        Mapping config = written.mapping("config").allowOnly("a unit test's config", "tags", "meta", "enabled");
        String name = written.requiredText("name");
        Model model = models.get(written.requiredText("model"));
        if (!ConfigLayers.isEnabled(config)) {
            return Optional.empty();
        }
        if (model == null) {
            throw written.invalid(
                    "model", Spelling.suggest(written.requiredText("model"), models.keySet(), "name an enabled model"));
        }
        Map<String, Mapping> fixtures = new LinkedHashMap<>();
        for (Mapping given : written.mappings("given")) {
            given.allowOnly("a given input", "input", "rows", "format");
            fixtures.put(inputOf(given, model), given);
        }
        NodeScope scope = renderer.scope(model.id(), isIncremental(written));
        Sql body = render(model, written.mapping("overrides"), scope);
        List<UnitTest.Given> givens = new ArrayList<>();
        Map<String, Referent> ctes = new HashMap<>();
        for (Referent input : scope.answers()) {
            Mapping given = fixtures.get(input.name());
            // A name in a string may be read all the same, as by query_table(), so rows that are given are used.
            if ((given == null && !body.tablesRead().contains(input.id()))
                    || (input.id().equals(model.id()) && !scope.isIncremental())) {
                continue;
            }
            if (given == null) {
                throw new WarehouseException(
                        written.locationOf("given"),
                        "no rows are given for the input " + input.name(),
                        "add it under 'given'; 'rows: []' makes it empty");
            }
            String cte = "__given_" + givens.size();
            ctes.put(input.id(), new Referent(cte, new Relation("", cte), cte, cte, input.tableName(), input.alias()));
            givens.add(new UnitTest.Given(cte, shapeOf(input, model, written.location()), fixture(given)));
        }
        Sql sql = body.rebind(ctes);
        scope.answers().forEach(input -> fixtures.remove(input.name()));
        fixtures.values().forEach(unused -> {
            throw unused.invalid("input", "name an input that " + model.name() + " reads");
        });
        var info = new NodeInfo(
                "unit_test." + settings.project() + "." + model.name() + "." + name,
                name,
                written.location(),
                model.info().folders(),
                Set.of(model.id()),
                NodeConfigReader.read(config),
                NodeProperties.described(
                        name, written.location(), written.text("description").orElse("")),
                new Definitions(settings).of(Sql.of(written.canonical())));
        Mapping expect = written.get("expect")
                .orElseThrow(() -> written.missing("expect"))
                .asMapping("expect");
        return Optional.of(new UnitTest(
                info,
                model.id(),
                new Query(sql, sql, model.query().template()),
                givens,
                fixture(expect.allowOnly("expect", "rows", "format"))));
    }

    private static boolean isIncremental(Mapping written) {
        return written.mapping("overrides")
                .allowOnly("overrides", "macros", "vars", "env_vars")
                .mapping("macros")
                .allowOnly("the macros that can be overridden", "is_incremental")
                .flag("is_incremental")
                .orElse(false);
    }

    private String inputOf(Mapping given, Model model) {
        var call = Value.Scalar.ofText(given.locationOf("input"), given.requiredText("input"));
        return renderer.templates()
                .evaluate(call, renderer.scope(model.id(), false))
                .asText("input");
    }

    private Sql render(Model model, Mapping overrides, NodeScope scope) {
        Renderer overridden =
                overrides.get("vars").isEmpty() && overrides.get("env_vars").isEmpty()
                        ? renderer
                        : new Renderer(
                                overrider.templates(overrides.mapping("vars"), overrides.textsByKey("env_vars")),
                                renderer.references(),
                                settings);
        return overridden.query(model.query().template(), scope);
    }

    // The model's own table need not exist yet, so its columns come from its query.
    private Sql shapeOf(Referent input, Model model, Location location) {
        if (input.id().equals(model.id())) {
            return model.query().sql();
        }
        Sql all = renderer.bind(Sql.of("select * from " + input.name()), List.of(input));
        return ephemerals.wrap(ephemerals.ctes(Set.of(input.id()), location), all, List.of(input));
    }

    private static UnitTest.Fixture fixture(Mapping written) {
        Location location = written.locationOf("rows");
        return switch (written.choice("format", Format.class).orElse(Format.DICT)) {
            case DICT -> new UnitTest.Fixture(location, written.mappings("rows"), Optional.empty());
            case CSV ->
                new UnitTest.Fixture(
                        location, InlineCsv.rows(written.requiredText("rows"), location), Optional.empty());
            case SQL -> new UnitTest.Fixture(location, List.of(), Optional.of(written.requiredText("rows")));
        };
    }

    private enum Format {
        DICT,
        CSV,
        SQL
    }
}
