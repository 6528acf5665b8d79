package dev.sqlwarehouse.engine.duckdb;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.lock.LockWait;
import dev.sqlwarehouse.engine.lock.RunLock;
import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.sql.SqlText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Connects to DuckDB, in a file that one process holds at a time. */
public final class DuckDbEngine implements Engine {
    private static final String PREFIX = "jdbc:duckdb:";
    private static final Pattern HOLDER =
            Pattern.compile("lock is held in (.*?\\(PID \\d+\\))|already open in\\s+(.*)");

    @Override
    public String urlPrefix() {
        return PREFIX;
    }

    @Override
    public String resolve(String url, Path base) {
        if (base.resolve(file(url)).toString().contains(";")) {
            throw new WarehouseException(
                    "the path " + base.resolve(file(url))
                            + " has a ';', which DuckDB's driver takes for the start of its settings",
                    "rename that folder, or set warehouse.url to a file elsewhere");
        }
        return PREFIX + base.resolve(file(url)) + url.replaceFirst("^[^;]*", "");
    }

    @Override
    public Dialect dialect(ConnectionSettings settings) {
        return new DuckDbDialect(file(settings.url()).getFileName().toString().replaceFirst("\\..*", ""));
    }

    @Override
    public Session connect(ConnectionSettings settings) {
        var wait = new LockWait(settings);
        while (true) {
            try {
                return open(settings);
            } catch (LinkageError unloadable) {
                throw new WarehouseException(
                        "cannot unpack and load DuckDB's library in " + System.getProperty("java.io.tmpdir") + ": "
                                + reason(unloadable),
                        "that folder needs 100 MB free, and must allow programs to run; or name another with -Djava.io.tmpdir in .mvn/jvm.config");
            } catch (SQLException failure) {
                String message = String.valueOf(failure.getMessage());
                Matcher holder = HOLDER.matcher(message);
                if (holder.find()) {
                    wait.pause(requireNonNullElse(holder.group(1), holder.group(2)));
                } else if (message.contains("Could not set lock") || message.contains("different configuration")) {
                    wait.pause("another run");
                } else {
                    throw new WarehouseException(
                            "cannot open " + settings + ": " + message,
                            "check warehouse.url, and that its folder can be written");
                }
            }
        }
    }

    private static String reason(Throwable failure) {
        return failure.getCause() == null ? String.valueOf(failure.getMessage()) : reason(failure.getCause());
    }

    private Session open(ConnectionSettings settings) throws SQLException {
        Path file = file(settings.url());
        if (!settings.readOnly() && file.getParent() != null) {
            // A folder that cannot be made is reported by the driver, which then cannot open the file.
            boolean unused = file.getParent().toFile().mkdirs();
        }
        var properties = new Properties();
        properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        boolean absent = settings.readOnly() && !Files.exists(file);
        if (settings.readOnly() && !absent) {
            properties.setProperty(DuckDBDriver.DUCKDB_READONLY_PROPERTY, "true");
        }
        // Reading a warehouse that was never built finds it empty, and creates no file.
        Connection connection = settings.pool().isPresent()
                ? settings.pool().get().getConnection()
                : new DuckDBDriver()
                        .connect(
                                absent ? PREFIX + settings.url().replaceFirst("^[^;]*", "") : settings.url(),
                                properties);
        var session = new DuckDbSession(connection, dialect(settings), settings);
        return session.configured(() -> applySettings(session, settings));
    }

    private static void applySettings(Session session, ConnectionSettings settings) {
        session.execute("set TimeZone = " + SqlText.literal(settings.zone().getId())
                + "; set enable_progress_bar = true; set enable_progress_bar_print = false; set file_search_path = "
                + SqlText.literal(Utf8Paths.text(settings.baseDirectory().toAbsolutePath())));
        // DuckDB 1.5 may apply a join's filter beneath a limit, which then keeps other rows. The setting is the
        // database's, so only its first session changes it.
        String disabled = session.query("select current_setting('disabled_optimizers')")
                .get(0)
                .text(0);
        if (!disabled.contains("join_filter_pushdown")) {
            session.execute("set disabled_optimizers = "
                    + SqlText.literal((disabled.isEmpty() ? "" : disabled + ",") + "join_filter_pushdown"));
        }
    }

    @Override
    public RunLock lock(ConnectionSettings settings, RunLock.Claim claim) {
        return new ProcessLock(file(settings.url()), claim, settings)
                .acquire(new LockWait(settings), () -> connect(settings));
    }

    @Override
    public void warmUp() {
        NativeLibrary.load();
    }

    /** Its initialization happens once in a process, however many goals that runs. */
    private static final class NativeLibrary {
        static {
            try (Handle handle = Jdbi.open(new DuckDBDriver().connect(PREFIX, new Properties()))) {
                handle.select("select ?", 1).mapTo(Integer.class).one();
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
        }

        static void load() {}
    }

    private static Path file(String url) {
        String path = url.substring(PREFIX.length()).replaceFirst(";.*", "");
        if (path.isBlank() || path.startsWith(":memory:") || path.startsWith("memory:")) {
            throw new WarehouseException(
                    "warehouse.url names an in-memory DuckDB, which would lose everything when the run ends",
                    "name a file: jdbc:duckdb:warehouse.duckdb");
        }
        // One letter before a colon is a drive.
        if (path.matches("(?is)([a-z][a-z0-9+]+):.*")) {
            throw new WarehouseException(
                    "warehouse.url names a DuckDB that is not a local file (" + path.substring(0, path.indexOf(':') + 1)
                            + "), which is not supported",
                    "name a file: jdbc:duckdb:warehouse.duckdb");
        }
        return Path.of(path);
    }
}
