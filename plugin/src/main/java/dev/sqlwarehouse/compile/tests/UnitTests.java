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
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.Templates;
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
        if (!ConfigLayers.isEnabled(config) || renderer.references().namesDisabled(written.requiredText("model"))) {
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
        Mapping overrides = written.mapping("overrides").allowOnly("overrides", "macros", "vars", "env_vars");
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
        TestedModel.Rendered first = subject.render(renderer.with(templates), ephemerals);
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
        UnitTest.Fixture expected = TestedModel.fixture(expect.allowOnly("expect", "rows", "format"));
        var test = new UnitTest(info, model.id(), first.query(), first.givens(), expected);
        if (late.has(model.id()) || first.query().provisional()) {
            late.add(test, List.of(), (pass, branches) -> {
                TestedModel.Rendered second =
                        subject.render(pass.renderer(any -> true).with(templates), pass.ephemerals());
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
