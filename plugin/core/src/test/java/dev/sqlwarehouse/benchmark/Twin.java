package dev.sqlwarehouse.benchmark;

import dev.sqlwarehouse.testing.MavenProcess;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.util.Files;

/** One tool's copy of a benchmark project, with a database of its own. Models are written once and spelt for each tool. */
record Twin(Tool tool, TestProject project) {
    private static final int LAYERS = 10;
    private static final String SAME_DUCKDB = "duckdb==1.5.*";
    private static final Path PEERS =
            Path.of(System.getProperty("benchmark.peers", "target/peers")).toAbsolutePath();

    enum Tool {
        WAREHOUSE,
        /** The same project, packaged. */
        PACKAGED,
        /** This plugin on dbt's copy, with no pom. */
        JINJA,
        DBT,
        DBT2,
        SQLMESH
    }

    static Twin create(Tool tool, TestEngine engine, String name) throws IOException, InterruptedException {
        Path folder = Path.of("target/benchmark", name, tool.name().toLowerCase(Locale.ROOT))
                .toAbsolutePath();
        Files.delete(folder.toFile());
        var twin = new Twin(tool, new TestProject(folder, engine.newFullSizeDatabase(folder)));
        switch (tool) {
            case WAREHOUSE, PACKAGED -> MavenProcess.writePom(twin.project());
            case JINJA, DBT, DBT2 -> twin.setUpDbt(engine);
            case SQLMESH -> twin.setUpSqlMesh();
        }
        return twin;
    }

    private void setUpDbt(TestEngine engine) throws IOException, InterruptedException {
        switch (tool) {
            case DBT ->
                install(
                        "dbt",
                        "dbt-core>=1.12,<1.13",
                        "dbt-duckdb",
                        "dbt-postgres",
                        SAME_DUCKDB,
                        "--only-binary=dbt-core-experimental-parser");
            case DBT2 -> install("dbt2", "dbt-core==2.0.0a4", "--only-binary=:all:");
            default -> {
                Files.delete(project.file("./src").toFile());
                project.forgetConnection();
                project.write("./.mvn/jvm.config", "-XX:TieredStopAtLevel=1\n");
            }
        }
        Server server = project.server();
        String connection = "type: duckdb, path: warehouse.duckdb";
        if (engine == TestEngine.POSTGRES) {
            URI url = URI.create(server.url().substring("jdbc:".length()));
            connection = "type: postgres, host: %s, port: %d, dbname: %s, user: %s, password: %s"
                    .formatted(
                            url.getHost(), url.getPort(), url.getPath().substring(1), server.user(), server.password());
        }
        write("dbt_project.yml", "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}\n");
        write(
                "profiles.yml",
                "shop: {target: dev, outputs: {dev: {schema: analytics, threads: 4, " + connection + "}}}");
    }

    private void setUpSqlMesh() throws IOException, InterruptedException {
        install("sqlmesh", "sqlmesh", SAME_DUCKDB);
        write("config.yaml", """
                gateways: {local: {connection: {type: duckdb, database: warehouse.duckdb}}}
                model_defaults: {dialect: duckdb}
                disable_anonymized_analytics: true
                """);
    }

    private void install(String name, String... packages) throws IOException, InterruptedException {
        Path home = PEERS.resolve(name);
        if (!home.resolve("bin/" + name.replace("2", "")).toFile().exists()) {
            Timing.of(project.folder(), Map.of(), List.of("python3", "-m", "venv", home.toString()));
            Timing.of(
                    project.folder(),
                    Map.of(),
                    Stream.concat(Stream.of(home + "/bin/pip", "install"), Stream.of(packages))
                            .toList());
        }
    }

    void write(String path, String text) {
        project.write(isInFreeMarker() ? path : "./" + path, text);
    }

    /** {@code config} holds settings such as {@code a='b'}; the SQL reads the source {@code raw.t}. */
    void writeNode(String folder, String name, List<String> config, String sql) {
        write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        String dbt =
                "{{ config(" + String.join(", ", config) + ") }}\n" + sql.replace("raw.t", "{{ source('raw', 't') }}");
        write(
                folder + "/" + name + ".sql",
                isInFreeMarker()
                        ? "<@config " + String.join(" ", config) + "/>\n"
                                + sql.replace("raw.t", "${source('raw', 't')}")
                        : folder.equals("snapshots") ? "{% snapshot " + name + " %}" + dbt + "{% endsnapshot %}" : dbt);
    }

    /** Models in ten layers, views and tables by turns, each reading two of the layer before. Returns the last one's name. */
    String writeModels(int count) {
        int width = count / LAYERS;
        for (int index = 0; index < count; index++) {
            int layer = index / width;
            String first = layer == 0 ? "" : "m" + (index - width);
            String second = layer == 0 ? "" : "m" + ((layer - 1) * width + (index + 1) % width);
            write("models/layer" + layer + "/m" + index + ".sql", model("m" + index, layer % 2 == 1, first, second));
            if (tool != Tool.SQLMESH) {
                write("models/layer" + layer + "/m" + index + ".yml", """
                        models:
                          - name: m%d
                            description: A generated model.
                            columns:
                              - name: id
                                data_tests: [unique, not_null]
                        """.formatted(index));
            }
        }
        return "m" + (count - 1);
    }

    private String model(String name, boolean table, String first, String second) {
        String kind = table ? "table" : "view";
        UnaryOperator<String> input = parent -> parent.isEmpty()
                ? "(select n as id, n % 7 as amount from generate_series(1, 100) as s(n)) as generated"
                : switch (tool) {
                    case WAREHOUSE, PACKAGED -> "${ref('" + parent + "')}";
                    case JINJA, DBT, DBT2 -> "{{ ref('" + parent + "') }}";
                    case SQLMESH -> "analytics." + parent;
                };
        List<String> parts = switch (tool) {
            case WAREHOUSE, PACKAGED ->
                List.of(
                        "<@config materialized='" + kind + "'/>",
                        "${var('least', 0)}",
                        "<#list 1..3 as n>\n    case when a.amount > ${n} then 1 else 0 end as over_${n},\n    </#list>");
            case JINJA, DBT, DBT2 ->
                List.of(
                        "{{ config(materialized='" + kind + "') }}",
                        "{{ var('least', 0) }}",
                        "{% for n in range(1, 4) %}\n    case when a.amount > {{ n }} then 1 else 0 end as over_{{ n }},\n    {% endfor %}");
            case SQLMESH ->
                List.of(
                        "MODEL (name analytics." + name + ", kind " + (table ? "FULL" : "VIEW")
                                + ", audits (unique_values(columns := (id)), not_null(columns := (id))));",
                        "@VAR('least', 0)",
                        "@EACH([1, 2, 3], n -> case when a.amount > n then 1 else 0 end as over_@n),");
        };
        return """
                %s
                with a as (
                    select id, amount
                    from %s
                    where amount >= %s
                ),

                b as (
                    select id, max(amount) as amount
                    from %s
                    group by id
                )

                select
                    a.id,
                    %s
                    (a.amount + b.amount + 1) %% 11 as amount
                from a
                join b on b.id = a.id
                """.formatted(parts.get(0), input.apply(first), parts.get(1), input.apply(second), parts.get(2));
    }

    /** Runs the tool's command for a goal. Unless {@code warm}, it first loses whatever it has cached. */
    Timing time(String goal, boolean warm, String... mavenOptions) throws IOException, InterruptedException {
        if (!warm) {
            Stream.of("target", ".cache")
                    .forEach(cache ->
                            Files.delete(project.folder().resolve(cache).toFile()));
        }
        List<String> command = switch (tool) {
            case WAREHOUSE, JINJA -> MavenProcess.command(project, goal);
            case PACKAGED -> packaged(goal);
            // To connect, it would download a driver, so it can only compile.
            case DBT2 -> List.of(PEERS + "/dbt2/bin/dbt", goal, "--no-version-check", "--no-introspect");
            case DBT -> List.of(PEERS + "/dbt/bin/dbt", goal, "--no-version-check");
            case SQLMESH -> List.of(PEERS + "/sqlmesh/bin/sqlmesh", "plan", "--auto-apply", "--no-prompts");
        };
        return Timing.of(
                project.folder(),
                Map.of(
                        "DO_NOT_TRACK",
                        "1",
                        "MAVEN_OPTS",
                        String.join(" ", mavenOptions),
                        "WAREHOUSE_CACHE",
                        project.file("./classes").toString()),
                command);
    }

    /** Leaves the database as if nothing had been built. */
    void empty() {
        if (project.server().url().startsWith("jdbc:duckdb:")) {
            Files.delete(project.folder().resolve("warehouse.duckdb").toFile());
        } else {
            project.sql("drop schema if exists analytics cascade; drop schema if exists analytics__state cascade");
        }
    }

    private boolean isInFreeMarker() {
        return tool == Tool.WAREHOUSE || tool == Tool.PACKAGED;
    }

    /** Packages the project at its first use, and lets the launcher archive its classes, as a host's first two runs do. */
    private List<String> packaged(String goal) throws IOException, InterruptedException {
        Path app = project.file("./app");
        Server server = project.server();
        List<String> command = List.of(
                app + "/bin/warehouse",
                goal,
                "--url=" + server.url(),
                "--user=" + server.user(),
                "--password=" + server.password());
        if (!app.toFile().exists()) {
            Timing.of(project.folder(), Map.of(), MavenProcess.command(project, "package"));
            java.nio.file.Files.move(project.file("./target/warehouse-app"), app);
            time(goal, false);
            time(goal, false);
            empty();
            Files.delete(project.file("./target").toFile());
        }
        return command;
    }
}
