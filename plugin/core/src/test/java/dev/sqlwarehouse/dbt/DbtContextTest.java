package dev.sqlwarehouse.dbt;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.template.jinja.modules.PyJson;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are those that dbt Core 1.12 gives. */
class DbtContextTest {
    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        settings("");
        model("m", "select 1 as id");
    }

    private void settings(String more) {
        project.write("dbt_project.yml", "name: depot\nprofile: depot\nversion: 4.5.6\n" + more);
    }

    private void model(String name, String text) {
        project.write("models/" + name + ".sql", text);
    }

    @Test
    void datesTablesAndMacrosGiveWhatTheyDoInDbt() throws IOException {
        List<String[]> cases = Files.readAllLines(Path.of("src/test/resources/jinja/context.txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ⟶ ", 2))
                .toList();
        project.write(
                "macros/say.sql",
                """
      {% macro say() %}
      {% set D = modules.datetime %}{% set d = D.datetime(2021, 1, 3, 0, 5, 9, 1200) %}{% set z = modules.pytz.timezone('Europe/Rome').localize(d) %}
      {% set t = run_query("from (values (2, 'x'), (null, 'y'), (1, 'x')) v(a, b)") %}
      """
                        + cases.stream()
                                .map(one -> "{{ print('@' ~ (" + one[0] + ")) }}\n")
                                .collect(joining()) + "{% endmacro %}");
        assertThat(project.succeeds("call -Dmacro=say")
                        .lines()
                        .filter(line -> line.contains("@"))
                        .map(line -> line.substring(line.indexOf('@') + 1)))
                .containsExactlyElementsOf(cases.stream().map(one -> one[1]).toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "metric",
                "dbt.get_catalog",
                "adapter.convert_type",
                "this.render_limited",
                "flags.LOG_PATH",
                "ref.config.selectors",
                "run_started_at.timetuple"
            })
    void aNameThatIsAbsentFailsItsOwnNodeAndNoOther(String name) {
        model("odd", "select 1 as n {% if " + name + " %} where false {% endif %}");
        assertThat(project.fails("run"))
                .contains(
                        "models/odd.sql:1",
                        name.substring(name.lastIndexOf('.') + 1) + "' is not supported",
                        "1 built, 1 error");
    }

    @Test
    void hooksShareTheGraphAndSeeTheSelectionAndTheResults() {
        project.sql("create table main.seen (note varchar)");
        settings("""
      on-run-start: "{% do graph.update({'kept': builtins.ref.config.dependencies.depot.version}) %}"
      on-run-end: >
        insert into main.seen values ('{{ graph.kept }} {{ selected_resources | sort | join(' ') }}')
        {% for result in results %}, ('{{ result.to_dict().node.name }} {{ result.status }} {{ result.failures }}'){% endfor %}
      """);
        model("other", "select 1 as id");
        project.write("models/m.yml", "models: [{name: m, columns: [{name: id, data_tests: [unique]}]}]");
        project.succeeds("build -Dselect=m");
        assertThat(project.rows("from main.seen"))
                .containsExactlyInAnyOrder(
                        "4.5.6 model.depot.m test.depot.unique_m_id.4dffd0a90e",
                        "m success None",
                        "unique_m_id pass 0");
    }

    @Test
    void theGraphAndTheManifestDescribeANodeAlike() {
        project.write("dbt_packages/kit/dbt_project.yml", "name: kit");
        project.write("dbt_packages/kit/macros/one.sql", "{% macro one() %}1{% endmacro %}");
        project.write(
                "dbt_packages/kit/models/rate_v2.sql", "select {{ one() }} as n -- {{ source('farm', 'crates') }}");
        project.write("dbt_packages/kit/models/kit.yml", """
      sources: [{name: farm, loader: cart, tables: [{name: crates, config: {freshness: {warn_after: {count: 3, period: day}}, loaded_at_field: at}}]}]
      models: [{name: rate, access: public, versions: [{v: 2}], columns: [{name: n, data_tests: [unique, not_null]}]}]""");
        model("m", """
      select '{% if execute %}{% set n, s = graph.nodes['model.kit.rate.v2'], graph.sources['source.kit.farm.crates'] -%}
      {{ [n.name, n.version, n.access, n.config.on_schema_change, n.primary_key[0], n.depends_on.macros[0], n.depends_on.nodes[0], s.loader, s.freshness.warn_after.count] | join(' ') }}
      {%- endif %}' as said""");
        project.succeeds("run");
        assertThat(project.rows("from analytics.m"))
                .containsExactly("rate 2 public ignore n macro.kit.one source.kit.farm.crates cart 3");
        Py node = PyJson.read(project.read("./target/warehouse/manifest.json"))
                .orElseThrow()
                .dot("nodes")
                .dot("model.kit.rate.v2");
        assertThat(Stream.of("package_name", "alias", "patch_path", "primary_key")
                        .map(key -> node.dot(key).str()))
                .containsExactly("kit", "rate_v2", "kit://models/kit.yml", "['n']");
        assertThat(project.succeeds("ls -Dselect=state:modified -Dstate=target/warehouse -Doutput=name"))
                .doesNotContain("rate");
    }

    @Test
    void theCatalogAndTheSourcesFreshnessAreWrittenAsDbtWritesThem() {
        project.sql("create schema farm; create table farm.crates as select timestamp '2020-01-02' as picked");
        project.write(
                "models/s.yml",
                "sources: [{name: farm, tables: [{name: crates, loaded_at_field: picked, freshness: {warn_after: {count: 3, period: day}}}]}]");
        project.succeeds("run");
        project.succeeds("freshness");
        project.succeeds("docs");
        Py source = PyJson.read(project.read("./target/warehouse/sources.json"))
                .orElseThrow()
                .dot("results")
                .at(Py.of(0));
        assertThat(Stream.of("unique_id", "status", "max_loaded_at")
                        .map(key -> source.dot(key).str()))
                .containsExactly("source.depot.farm.crates", "warn", "2020-01-02T00:00:00Z");
        assertThat(PyJson.read(project.read("./target/warehouse/catalog.json"))
                        .orElseThrow()
                        .dot("nodes")
                        .dot("model.depot.m")
                        .dot("columns")
                        .dot("id")
                        .dot("type")
                        .str())
                .isEqualTo("INTEGER");
    }

    @Test
    void whatDbtAcceptsStopsNothing() {
        project.sql("create schema raw; create table raw.late as select 2 as n");
        settings(
                "flags: {allow_jinja_file_extensions: true, of_a_later_version: true}\nseeds: {+quote_columns: false}");
        project.write(".dbtignore", "models/drafts/*\n!models/drafts/ready.sql");
        project.write("seeds/labels.csv", "id,\"\"\"order\"\"\"\n1,\" \"\n2,text\n");
        project.write("models/forecast.py", "def model(dbt, session):\n    dbt.config(enabled=False)");
        project.write(
                "models/ended.sql.j2",
                "{{ config(materialized='table', post_hook=after_commit('update {{ this }} set n = 5')) }} select 1 as n");
        model("drafts/broken", "{{ ref('gone') }}");
        model("drafts/ready", "{{ config(tags='a') }}{{ 1 / 0 if config.get('tags') and not execute }} select 3 as n");
        model("idea", "-- to be written");
        model("chosen", "from {{ source('raw', 'late' if execute else 'early') }}");
        project.write("models/m.yml", """
      sources: [{name: raw, tables: [{name: early}, {name: late}]}]
      models:
        - name: m
          columns:
            - {name: id, data_tests: [unique, {relationships: {to: "ref('gone')", field: id}}]}
            - {name: id, data_tests: [not_null]}""");
        assertThat(project.succeeds("build -Dexclude=\"idea tag:none\""))
                .contains("5 built, 2 tests passed", "a test is left out", "of_a_later_version");
        assertThat(
                        project.rows(
                                "select e.n, r.n, c.n, l.\"order\" from analytics.ended e, analytics.ready r, analytics.chosen c, analytics.labels l where id = 1"))
                .containsExactly("5|3|2| ");
        assertThat(project.fails("run")).contains("models/idea.sql: there is no SQL here", "4 built, 1 error");
    }
}
