package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.InlineCsv;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.Value;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.Templates;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Compiles the entries under {@code unit_tests}. */
record UnitTests(
        CompileSettings settings,
        Renderer renderer,
        Ephemerals ephemerals,
        Map<String, Model> models,
        Overrider overrider) {
    /** Makes templates that see other vars and environment variables. */
    interface Overrider {
        Templates templates(Mapping vars, Map<String, String> environment);
    }

    /** Empty for a test that is disabled, or whose model is. */
    Optional<UnitTest> compile(Mapping written) {
        written.allowOnly("a unit test", "name", "description", "model", "given", "expect", "overrides", "config");
        Mapping config = written.mapping("config").allowOnly("a unit test's config", "tags", "meta", "enabled");
        String name = written.requiredText("name");
        Model model = models.get(written.requiredText("model"));
        if (!Configs.isEnabled(config)) {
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
        var scope = new Mocks(renderer.scope(model.id(), isIncremental(written)), new LinkedHashMap<>());
        String sql = render(model, written.mapping("overrides"), scope);
        List<UnitTest.Given> givens = new ArrayList<>();
        scope.ctes().forEach((real, cte) -> {
            Mapping given = fixtures.remove(real);
            if (given == null) {
                throw new WarehouseException(
                        written.locationOf("given"),
                        "no rows are given for the input " + real,
                        "add it under 'given'; 'rows: []' makes it empty");
            }
            givens.add(new UnitTest.Given(cte, shapeOf(real, model, scope.real(), written.location()), fixture(given)));
        });
        fixtures.values().forEach(unused -> {
            throw unused.invalid("input", "name an input that " + model.name() + " reads");
        });
        var info = new NodeInfo(
                "unit_test." + settings.project() + "." + model.name() + "." + name,
                name,
                written.location(),
                model.info().folders(),
                Set.of(model.id()),
                config,
                new NodeProperties(
                        written.location(),
                        name,
                        written.text("description").orElse(""),
                        config,
                        List.of(),
                        List.of(),
                        List.of()),
                Fingerprint.of(written.canonical()));
        Mapping expect = written.get("expect")
                .orElseThrow(() -> written.missing("expect"))
                .asMapping("expect");
        return Optional.of(new UnitTest(
                info,
                model.id(),
                new Query(sql, model.query().template()),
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
        String call = given.requiredText("input");
        var template = Value.Scalar.ofText(given.locationOf("input"), "${" + call + "}");
        return renderer.templates()
                .interpolate(template, renderer.scope(model.id(), false))
                .asText("input");
    }

    private String render(Model model, Mapping overrides, Scope scope) {
        TextFile file = model.query().template();
        Function<Templates, String> with = templates ->
                Renderer.query(templates.render(templates.parse(file.text(), file.location()), scope), file);
        if (overrides.get("vars").isEmpty() && overrides.get("env_vars").isEmpty()) {
            return with.apply(renderer.templates());
        }
        try (Templates other = overrider.templates(overrides.mapping("vars"), overrides.textsByKey("env_vars"))) {
            return with.apply(other);
        }
    }

    // The model's own table need not exist yet, so its columns come from its query.
    private String shapeOf(String real, Model model, NodeScope scope, Location location) {
        if (real.equals(renderer.references().sqlOf(model.id()))) {
            return model.query().sql();
        }
        return Ephemerals.wrap(ephemerals.ctes(scope.parents(), location), "select * from " + real);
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

    /** Answers each input with the name of a CTE, and notes the real SQL that it stands for. */
    private record Mocks(NodeScope real, Map<String, String> ctes) implements Scope {
        private String mock(String sql) {
            return ctes.computeIfAbsent(sql, unused -> "__given_" + ctes.size());
        }

        @Override
        public String ref(String name) {
            return mock(real.ref(name));
        }

        @Override
        public String source(String source, String table) {
            return mock(real.source(source, table));
        }

        @Override
        public String stream(String name) {
            return mock(real.stream(name));
        }

        /** Also a config's hook may name it, so it counts as an input only in an incremental run. */
        @Override
        public String self() {
            return real.isIncremental() ? mock(real.self()) : real.self();
        }

        @Override
        public boolean isIncremental() {
            return real.isIncremental();
        }

        @Override
        public Instant runStartedAt() {
            return real.runStartedAt();
        }

        @Override
        public void configure(Mapping config) {}
    }
}
