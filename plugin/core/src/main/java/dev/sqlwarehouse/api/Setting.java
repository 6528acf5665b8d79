package dev.sqlwarehouse.api;

import dev.sqlwarehouse.diagnostic.Spelling;
import java.net.URL;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Lists every setting. Its property is {@code warehouse.} and its name; some take the bare name on the command line too. */
public enum Setting {
    URL("url", false, "jdbc:duckdb:warehouse.duckdb", "the JDBC URL; a relative DuckDB path starts beside the pom"),
    USER("user", false, "", "the database user"),
    PASSWORD("password", false, "", "the user's password"),
    SERVER_ID("serverId", false, "", "the server in settings.xml that holds the user and password"),
    SCHEMA("schema", false, "analytics", "the schema to build in"),
    EXACT_SCHEMAS("exactSchemas", false, "false", "build a config's schema under its own name, without the prefix"),
    TARGET("target", false, "default", "the value of target.name; in a dbt project, the target of profiles.yml"),
    TIME_ZONE(
            "timeZone",
            false,
            "UTC",
            "the time zone of sessions, of cron and of microbatches; in a dbt project, by default that of dbt's sessions"),
    THREADS("threads", false, "4", "how many nodes run at once"),
    LOCK_TIMEOUT("lockTimeout", false, "60s", "how long to wait for a node, or the warehouse, that another run holds"),
    LEASE_TERM("leaseTerm", false, "40s", "on Trino, how long the lock outlasts a run that was killed"),
    STAGING_LOCATION(
            "stagingLocation", false, "", "on Trino, an s3:// address through which large loads travel as Parquet"),
    QUERY_TIMEOUT("queryTimeout", false, "0", "cancel a statement that runs longer; 0 means never"),
    LARGE_INPUT(
            "largeInput", false, "100000", "dynamic tables keep no copy of their main input from this many rows on"),
    LARGE_FILE(
            "largeFile",
            false,
            "250000",
            "from this many bytes on, a pipe hands a clean file to the engine's own loader"),
    DIRECTORY("directory", false, "src/main/warehouse", "where the project's files are"),
    SKIP("skip", false, "false", "do nothing"),
    ALLOW_PURGE("allowPurge", false, "false", "let after_load: purge delete files"),
    ALERT_URL("alertUrl", false, "", "where to POST a failure, and the recovery from one"),
    SELECT("select", true, "", "the nodes to work on, in dbt's syntax"),
    EXCLUDE("exclude", true, "", "the nodes to leave out"),
    SELECTOR("selector", true, "", "in a dbt project, a selector of selectors.yml"),
    FULL_REFRESH("fullRefresh", true, "false", "rebuild incremental models from nothing"),
    ADOPT(
            "adopt",
            true,
            "false",
            "let nodes replace tables that have rows and that no run here built, and another schema's exports"),
    ACCEPT_GAP("acceptGap", true, "false", "let a stream's consumer go on past rows that its cursor has missed"),
    FAIL_FAST("failFast", true, "false", "stop at the first failure"),
    AS_OF("asOf", true, "", "the run's instant, ISO-8601, UTC without an offset; now by default"),
    DRY_RUN("dryRun", true, "false", "print the planned statements and write nothing"),
    EVENT_TIME_START("eventTimeStart", true, "", "microbatch: the first instant to build"),
    EVENT_TIME_END("eventTimeEnd", true, "", "microbatch: the instant before which to stop"),
    STATE("state", true, "", "a folder with the manifest.json for state: to compare with"),
    DEFER("defer", true, "false", "read parents that are not built here from where that manifest has them"),
    BASE("base", true, "", "make warehouse.schema a sandbox of this schema"),
    DROP("drop", true, "false", "prune: drop what it lists"),
    ALL("all", true, "false", "prune: take the whole of a sandbox"),
    TO("to", true, "", "rewind: the instant to go back to"),
    APPLY("apply", true, "false", "rewind: change the snapshot, and not just show how"),
    CYCLES("cycles", true, "0", "watch, dev: stop after this many cycles or saves; 0 means never"),
    MACRO("macro", true, "", "call: the macro to run"),
    SQL("sql", true, "", "show: a query, which may use ref and source"),
    LIMIT("limit", true, "", "show: the most rows, or -1 for all; by default 50 in a table, else all"),
    FORMAT(
            "format",
            true,
            "table",
            "show, ls: table, csv, json or jsonl; show also parquet; plan, diff: table, markdown or json"),
    OUTPUT(
            "output",
            true,
            "",
            "show, ls, plan, diff: a file to write to; ls also takes dbt's json, name, path or selector"),
    OUTPUT_KEYS("outputKeys", true, "", "ls: the fields of manifest.json that -Doutput=json prints");

    /** The name of every property starts with this. */
    public static final String PREFIX = "warehouse.";

    private final String key;
    private final boolean hasShortForm;
    private final String defaultValue;
    private final String meaning;

    Setting(String key, boolean hasShortForm, String defaultValue, String meaning) {
        this.key = key;
        this.hasShortForm = hasShortForm;
        this.defaultValue = defaultValue;
        this.meaning = meaning;
    }

    /** Returns the setting with this key, or fails with the nearest one. */
    public static Setting withKey(String key) {
        List<String> keys = Stream.of(values()).map(Setting::key).toList();
        return Stream.of(values())
                .filter(setting -> setting.key.equals(key))
                .findFirst()
                .orElseThrow(() -> new GoalException(
                        "'" + key + "' is not a setting",
                        Spelling.suggest(key, keys, "mvn warehouse:help lists the settings")));
    }

    /** Returns its option in the packaged program, such as {@code --full-refresh}. */
    public String option() {
        return "--" + key.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    }

    /** Returns the environment variable that the packaged program reads it from, such as {@code WAREHOUSE_FULL_REFRESH}. */
    public String variable() {
        return "WAREHOUSE_" + key.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT);
    }

    /** Returns whether it is true or false. */
    public boolean isSwitch() {
        return defaultValue.equals("false");
    }

    /** Returns whether it means anything to a goal. The others accept it, and ignore it. */
    public boolean concerns(Goal goal) {
        Set<Goal> building = EnumSet.of(
                Goal.RUN,
                Goal.SNAPSHOT,
                Goal.SEED,
                Goal.INGEST,
                Goal.TEST,
                Goal.BUILD,
                Goal.RETRY,
                Goal.WATCH,
                Goal.DEV,
                Goal.CHECK,
                Goal.PLAN);
        return switch (this) {
            case DROP, ALL -> goal == Goal.PRUNE;
            case TO, APPLY -> goal == Goal.REWIND;
            case CYCLES -> goal == Goal.WATCH || goal == Goal.DEV;
            case OUTPUT_KEYS -> goal == Goal.LS;
            case MACRO -> goal == Goal.CALL;
            case SQL, LIMIT -> goal == Goal.SHOW;
            case FORMAT, OUTPUT ->
                EnumSet.of(Goal.SHOW, Goal.LS, Goal.PLAN, Goal.DIFF).contains(goal);
            case FULL_REFRESH,
                    ADOPT,
                    ACCEPT_GAP,
                    FAIL_FAST,
                    EVENT_TIME_START,
                    EVENT_TIME_END,
                    LARGE_INPUT,
                    LARGE_FILE,
                    ALLOW_PURGE -> building.contains(goal);
            default -> true;
        };
    }

    /** Returns its name, such as {@code fullRefresh}. */
    public String key() {
        return key;
    }

    /** Returns its name as a property, such as {@code warehouse.fullRefresh}. */
    public String property() {
        return PREFIX + key;
    }

    /** Returns whether its value may hold a secret. */
    public boolean isSecret() {
        return this == URL || this == PASSWORD || this == ALERT_URL;
    }

    /** Returns the shortest name that Maven's command line takes. */
    public String flag() {
        return hasShortForm ? key : property();
    }

    /** Returns its default, which is empty where it has none. */
    public String defaultValue() {
        return defaultValue;
    }

    /** Returns one line of help. */
    public String meaning() {
        return meaning;
    }
}
