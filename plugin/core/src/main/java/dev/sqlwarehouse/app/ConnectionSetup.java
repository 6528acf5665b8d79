package dev.sqlwarehouse.app;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Login;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.compile.render.CompileSettings.ZoneOrigin;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DefaultZone;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.files.StagingBucket;
import dev.sqlwarehouse.sql.TimeZones;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Holds which warehouse a goal reaches, under which login, and in which time zone. */
record ConnectionSetup(Engine engine, Dialect dialect, ConnectionSettings connection, ZoneOrigin zoneOrigin) {
    private static final Set<Goal> WITHOUT_CONNECTION =
            EnumSet.of(Goal.COMPILE, Goal.LS, Goal.PACKAGE, Goal.DEPS, Goal.EDITOR, Goal.HELP);

    /** Adds to {@code secrets} those of the login and the URL. */
    static ConnectionSetup of(
            Goal goal, Invocation invocation, ProjectSetup project, Map<String, String> environment, Secrets secrets) {
        Settings settings = project.settings();
        Host host = invocation.host();
        String url = settings.text(Setting.URL);
        String password = credential(settings, host, Setting.PASSWORD, Login::password);
        secrets.add(password);
        secrets.addCredentialsOf(url);

        refuseLoginWithoutServer(goal, settings, url);
        Engine engine = Engine.of(url);
        var inUtc = new ConnectionSettings(
                engine.resolve(url, invocation.baseDirectory()),
                credential(settings, host, Setting.USER, Login::user),
                password,
                host.dataSource(),
                settings.stagingLocation().map(address -> new StagingBucket(address, environment, secrets, host)),
                invocation.baseDirectory(),
                settings.duration(Setting.LOCK_TIMEOUT),
                settings.duration(Setting.QUERY_TIMEOUT),
                TimeZones.UTC,
                false,
                invocation.cancellation(),
                invocation.log());
        Dialect dialect = engine.dialect(inUtc);
        Optional<ZoneId> known = project.zone(dialect);
        return new ConnectionSetup(
                engine,
                dialect,
                inUtc.in(known.orElseGet(() -> serverZone(goal, host, engine, inUtc))),
                settings.timeZone().isPresent()
                        ? ZoneOrigin.SETTING
                        : known.isPresent() ? ZoneOrigin.DEFAULT : ZoneOrigin.SERVER);
    }

    /** A goal that builds nothing by itself does without the server's zone, and so needs no connection for it. */
    private static ZoneId serverZone(Goal goal, Host host, Engine engine, ConnectionSettings connection) {
        if (Set.of(Goal.COMPILE, Goal.LS, Goal.DEPS, Goal.EDITOR, Goal.HELP, Goal.WATCH, Goal.DEV)
                .contains(goal)) {
            return TimeZones.UTC;
        }
        engine.driverToFetch(connection).ifPresent(host::require);
        try (Session session = engine.connect(connection.forReading())) {
            return DefaultZone.of(session.dialect(), session::query);
        }
    }

    /** A job that has lost its URL would otherwise succeed in a new file, while its server went stale. */
    private static void refuseLoginWithoutServer(Goal goal, Settings settings, String url) {
        if (!settings.isChosen(Setting.URL)
                && url.equals(Setting.URL.defaultValue())
                && !WITHOUT_CONNECTION.contains(goal)
                && Stream.of(Setting.USER, Setting.PASSWORD, Setting.SERVER_ID)
                        .anyMatch(login -> settings.given(login).isPresent())) {
            throw new WarehouseException(
                    "a login is given but no URL, and the default DuckDB file takes no login",
                    "set warehouse.url, which is WAREHOUSE_URL for a packaged program; to use the file, set it to "
                            + url);
        }
    }

    private static String credential(Settings settings, Host host, Setting setting, Function<Login, String> part) {
        return settings.given(Setting.SERVER_ID)
                .map(host::login)
                .map(part)
                .filter(value -> !value.isEmpty() && !settings.isOnCommandLine(setting))
                .orElse(settings.text(setting));
    }
}
