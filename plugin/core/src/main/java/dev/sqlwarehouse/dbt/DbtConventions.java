package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.render.Conventions;
import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.dbt.context.NodeValues;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.TestEntries;
import dev.sqlwarehouse.dbt.project.WarningRules;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiFunction;

/** Provides dbt's rules for a node's config and name. */
record DbtConventions(ProjectContext project, TestEntries tests, Instant now) implements Conventions {
    private DbtNode nodeOf(Draft draft) {
        return project.names().byId(draft.id()).orElseThrow();
    }

    @Override
    public String refName(Draft draft) {
        return project.names().refName(nodeOf(draft));
    }

    @Override
    public Mapping config(Draft draft, Mapping own, Problems problems) {
        DbtNode node = nodeOf(draft);
        Mapping written = settlesConfigOnce(draft) ? node.config() : node.configure(own);
        // FreeMarker's templates are not all rendered again in their turn, so theirs is refused now.
        if (!settlesConfigOnce(draft) && ConfigLayers.isEnabled(written)) {
            new Refusals(project, now)
                    .of(node)
                    .ifPresent(problem -> problems.add(problem.location(), problem.cause(), problem.fix()));
        }
        return project.configs().translate(draft.section(), written);
    }

    @Override
    public boolean settlesConfigOnce(Draft draft) {
        return !DbtTemplates.isFreeMarker(draft.path().path());
    }

    @Override
    public Optional<Relation> relationOf(Draft draft, Mapping config) {
        DbtNode node = nodeOf(draft);
        Mapping written = node.config();
        Relation generated =
                generate(draft.location(), NodeValues.of(node, written), written.text("schema"), written.text("alias"));
        Optional<String> targetSchema =
                draft.section() == Section.SNAPSHOTS ? written.text("target_schema") : Optional.empty();
        return Optional.of(targetSchema
                .map(schema -> new Relation(project.folded(schema, "schema"), generated.name()))
                .orElse(generated));
    }

    @Override
    public Optional<Relation> failuresOf(String test) {
        return tests.named(test)
                .or(() -> project.names().all().stream()
                        .filter(node -> node.draft().section() == Section.DATA_TESTS
                                && node.draft().name().equals(test))
                        .findFirst()
                        .map(node -> new TestEntries.Declared(node.home(), node.fqn(), test, node.config())))
                .map(declared -> {
                    Mapping config = declared.config();
                    Location location = Location.of(declared.home().prefix() + DbtPackage.DESCRIPTOR);
                    Py node = NodeValues.described(
                            "test." + declared.home().name() + "." + test,
                            test,
                            location.path(),
                            declared.home(),
                            declared.fqn(),
                            config,
                            NodeProperties.none(test, location));
                    return generate(
                            location,
                            node,
                            config.entries().containsKey("schema")
                                    ? config.text("schema")
                                    : Optional.of("dbt_test__audit"),
                            config.text("alias")
                                    .or(() -> Optional.of(declared.alias()).filter(alias -> !alias.equals(test))));
                });
    }

    private Relation generate(Location location, Py node, Optional<String> schema, Optional<String> alias) {
        BiFunction<String, Optional<String>, String> name = (macro, custom) -> new NameMacros(project, now)
                .call(macro, custom, node, location)
                .orElseThrow(() ->
                        new WarehouseException(location, macro + " gives none for this node", "have it give a name"));
        return new Relation(
                project.folded(name.apply("generate_schema_name", schema), "schema"),
                project.folded(name.apply("generate_alias_name", alias), "identifier"));
    }

    @Override
    public boolean namesDatabase() {
        return true;
    }

    @Override
    public String printing(String expression) {
        return "{{ " + expression + " }}";
    }

    @Override
    public String dependingOn(String call) {
        return "-- depends_on: " + printing(call);
    }

    @Override
    public CsvOptions csvOptions(Draft draft, Mapping config) {
        boolean duckDb = project.dialect().engine().equals("duckdb");
        return CsvSettings.read(config)
                .reading(new CsvOptions.LikeDbt(
                        !duckDb && !nodeOf(draft).config().flag("quote_columns").orElse(true), !duckDb));
    }

    @Override
    public void linked(Manifest manifest) {
        project.manifest().set(manifest);
        new GraphChecks(project, manifest).run();
    }

    @Override
    public Optional<ViewSecurity> viewSecurity(Draft draft) {
        return project.configs().viewSecurity(nodeOf(draft).config());
    }

    @Override
    public boolean failsWarningTests() {
        return project.base().notes().rules().fails(WarningRules.Warning.TEST);
    }

    @Override
    public boolean failsWarningFreshness() {
        return project.base().notes().rules().fails(WarningRules.Warning.FRESHNESS);
    }

    @Override
    public void edited(Draft draft) {
        nodeOf(draft).reopen(draft);
    }
}
