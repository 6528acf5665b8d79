package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.render.Conventions;
import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.dbt.context.MacroLibrary;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.context.Subject;
import dev.sqlwarehouse.dbt.describe.DbtProvenance;
import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.PropertyFile;
import dev.sqlwarehouse.dbt.project.WarningRules;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.manifest.artifact.Provenance;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.jinja.Macro;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Provides dbt's rules for a node's config and name. */
record DbtConventions(ProjectContext project, List<PropertyFile> files, boolean inSandbox, Instant now)
        implements Conventions {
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
        var scripts = new Scripts(project);
        Subject subject = Subject.of(node);
        Optional<Macro> script = draft.section() == Section.MODELS ? scripts.of(subject) : Optional.empty();
        return script.isPresent()
                ? DbtConfig.forScript(
                        written,
                        scripts.sourceOf(subject, script.get())
                                + node.properties()
                                        .filter(key -> Set.of("arguments", "returns")
                                                        .contains(key)
                                                || (written.get("persist_docs").isPresent()
                                                        && Set.of("description", "columns")
                                                                .contains(key)))
                                        .canonical())
                : project.configs().checked(draft.section(), written);
    }

    @Override
    public Optional<Materialization.Scripted> scriptedAs(String id) {
        return project.names()
                .byId(id)
                .map(Subject::of)
                .filter(node -> new Scripts(project).of(node).isPresent())
                .map(Scripts::materializationOf);
    }

    /** A sandbox builds some scripted models as plain tables. */
    @Override
    public Optional<Script> scriptOf(Node node) {
        return node instanceof DataTest || node.kind() == NodeKind.SCRIPTED
                ? new Scripts(project).of(node, inSandbox)
                : Optional.empty();
    }

    /** What the project's own materialization is given may be any text, and a function's body may be an expression. */
    @Override
    public boolean needsQuery(Draft draft) {
        DbtNode node = nodeOf(draft);
        return draft.section() != Section.MODELS
                || (!node.type().equals("function")
                        && new Scripts(project)
                                .of(Subject.of(node))
                                .map(MacroLibrary::isBuiltIn)
                                .orElse(true));
    }

    @Override
    public boolean failsNodesInTheirTurn() {
        return true;
    }

    @Override
    public Optional<Problem> refusalOf(Draft draft) {
        return new Refusals(project, now).of(nodeOf(draft));
    }

    /** A dynamic table and a microbatch model must know all their inputs beforehand. */
    @Override
    public boolean choosesSourcesLate(String id) {
        return project.names()
                .byId(id)
                .map(DbtNode::config)
                .filter(config -> config.text("materialized").equals(Optional.of("dynamic"))
                        || DbtConfig.strategy(config).equals("microbatch"))
                .isEmpty();
    }

    @Override
    public Provenance provenance() {
        return new DbtProvenance(project, files, this::failuresOf);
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
                new NameMacros(project, now).place(Subject.of(node), written.text("schema"), written.text("alias"));
        Optional<String> targetSchema =
                draft.section() == Section.SNAPSHOTS ? written.text("target_schema") : Optional.empty();
        return Optional.of(targetSchema
                .map(schema -> new Relation(project.folded(schema, "schema"), generated.name()))
                .orElse(generated));
    }

    @Override
    public Optional<Relation> failuresOf(String test) {
        return project.tests()
                .named(test)
                .map(declared -> Subject.of(declared, project.packages()))
                .or(() -> project.packages().all().stream()
                        .flatMap(home -> project.names().byId("test." + home.name() + "." + test).stream())
                        .findFirst()
                        .map(Subject::of))
                .map(subject -> new NameMacros(project, now)
                        .place(
                                subject,
                                subject.config().keys().contains("schema")
                                        ? subject.config().text("schema")
                                        : Optional.of("dbt_test__audit"),
                                subject.config()
                                        .text("alias")
                                        .or(() -> project.tests()
                                                .named(test)
                                                .flatMap(declared -> declared.particulars()
                                                        .text("alias")
                                                        .filter(alias -> !alias.equals(declared.particulars()
                                                                .requiredText("name")))))));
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
                        nodeOf(draft).config().flag("quote_columns").orElse(true),
                        duckDb,
                        project.dialect().longestName()));
    }

    @Override
    public void linked(Manifest manifest) {
        project.graph().link(new NodeEntries(manifest, project.dialect()));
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
