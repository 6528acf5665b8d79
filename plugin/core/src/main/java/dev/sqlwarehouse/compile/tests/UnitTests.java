package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Definitions;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.LateNodes;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.Templates;
import java.time.Instant;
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
        LateNodes late,
        Map<String, Model> models,
        Overrider overrider) {
    private static final Keys CONFIG = Keys.of("a unit test's config", Key.TAGS, Key.META, Key.ENABLED);
    private static final Keys EXPECT = Keys.of("expect").and(TestedModel.FIXTURE);
    private static final Keys GIVEN = Keys.of(
                    "a given input",
                    Key.text("input", "ref('x'), source('s', 't'), stream('x') or this")
                            .required())
            .and(TestedModel.FIXTURE);
    private static final Keys OVERRIDES = Keys.of(
            "overrides",
            Key.of(
                    "macros",
                    Shape.mapOf(Shape.Plain.ANYTHING),
                    "Answers for is_incremental, and for functions that read the warehouse"),
            Key.of("vars", Shape.mapOf(Shape.Plain.ANYTHING), "Values for var()"),
            Key.of("env_vars", Shape.mapOf(Shape.Plain.TEXT), "Values for env_var()"),
            Key.text("as_of", "The run's instant, for sql.now(), sql.today() and run_started_at"));
    public static final Keys KEYS = Keys.of(
            "a unit test",
            Key.NAME,
            Key.DESCRIPTION,
            Key.text("model", "The model to run").required(),
            Key.of("given", Shape.listOf(GIVEN), "The rows of each input"),
            Key.of("expect", EXPECT, "The rows that it must give, in any order").required(),
            Key.of("overrides", OVERRIDES, "What the template sees in this test"),
            Key.of("config", CONFIG, "enabled, tags and meta"));

    /** Makes templates that see other vars and environment variables. */
    public interface Overrider {
        Templates templates(Mapping vars, Map<String, String> environment);
    }

    /** The result is empty for a test that is disabled, or whose model is. */
    public Optional<UnitTest> compile(Mapping written) {
        KEYS.check(written);
        Mapping config = CONFIG.check(written.mapping("config"));
        String name = written.requiredText("name");
        Model model = models.get(written.requiredText("model"));
        if (!ConfigLayers.isEnabled(config) || renderer.references().namesDisabled(written.requiredText("model"))) {
            return Optional.empty();
        }
        if (model == null) {
            throw written.invalid(
                    "model", Spelling.suggest(written.requiredText("model"), models.keySet(), "name an enabled model"));
        }
        Map<String, Mapping> fixtures = new LinkedHashMap<>();
        for (Mapping given : written.mappings("given")) {
            GIVEN.check(given);
            fixtures.put(inputOf(given, model), given);
        }
        Mapping overrides = OVERRIDES.check(written.mapping("overrides"));
        Templates templates =
                overrides.get("vars").isEmpty() && overrides.get("env_vars").isEmpty()
                        ? renderer.templates()
                        : overrider.templates(overrides.mapping("vars"), overrides.textsByKey("env_vars"));
        Mapping macros = overrides.mapping("macros");
        var subject = new TestedModel(
                model,
                fixtures,
                templates.overridesAnyMacro() ? macros : TestedModel.builtInOnly(macros),
                written.locationOf("given"));
        Instant asOf = overrides.instant("as_of").orElse(settings.runStartedAt());
        TestedModel.Rendered first = subject.render(renderer.with(templates).at(asOf), ephemerals);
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
        UnitTest.Fixture expected = TestedModel.fixture(EXPECT.check(expect));
        var test = new UnitTest(info, model.id(), first.query(), first.givens(), expected);
        if (late.has(model.id()) || first.query().provisional()) {
            late.add(test, List.of(), (pass, branches) -> {
                TestedModel.Rendered second = subject.render(
                        pass.renderer(any -> true).with(templates).at(asOf), pass.ephemerals());
                return new UnitTest(info, model.id(), second.query(), second.givens(), expected);
            });
        }
        return Optional.of(test);
    }

    private String inputOf(Mapping given, Model model) {
        var call = Value.Scalar.ofText(given.locationOf("input"), given.requiredText("input"));
        return renderer.templates()
                .evaluate(call, renderer.scope(model.id(), false))
                .asText("input");
    }
}
