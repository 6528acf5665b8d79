package dev.sqlwarehouse.engine.trino;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.lock.RunLock;
import dev.sqlwarehouse.libraries.Library;
import io.trino.jdbc.TrinoDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Connects to Trino, which has no transactions, temporary tables or locks. */
public final class TrinoEngine implements Engine {
    private static final Pattern CATALOG = Pattern.compile("jdbc:trino://[^/?]+/([^/?]+).*");

    @Override
    public String urlPrefix() {
        return "jdbc:trino:";
    }

    @Override
    public Optional<Library> driverToFetch(ConnectionSettings settings) {
        return Optional.of(Library.TRINO);
    }

    @Override
    public TrinoDialect dialect(ConnectionSettings settings) {
        Matcher url = CATALOG.matcher(settings.url());
        if (!url.matches() || settings.hasCredentialsBeforeHost()) {
            throw new WarehouseException(
                    "warehouse.url is not a Trino JDBC URL with a catalog",
                    "write jdbc:trino://HOST:PORT/CATALOG, and set warehouse.user and warehouse.password");
        }
        return new TrinoDialect(url.group(1).toLowerCase(Locale.ROOT));
    }

    @Override
    public Session connect(ConnectionSettings settings) {
        Properties properties = settings.credentials();
        // A token names its own user, and Trino would take another name beside it as a request to impersonate.
        if (!settings.url().matches(".*[?&]accessToken=.*")) {
            properties.putIfAbsent("user", System.getProperty("user.name"));
        }
        // With a source of its own, the driver would ignore the name that tells a run's queries apart.
        if (!settings.url().matches(".*[?&]source=.*")) {
            properties.setProperty("applicationNamePrefix", "warehouse-maven-plugin ");
        }
        properties.setProperty("explicitPrepare", "false");
        // The driver refuses a property that the URL also sets.
        properties.keySet().removeIf(name -> settings.url().matches(".*[?&]" + name + "=.*"));
        try {
            Connection connection = settings.pool().isPresent()
                    ? settings.pool().get().getConnection()
                    : new TrinoDriver().connect(settings.url(), properties);
            return new TrinoSession(connection, dialect(settings), settings).configured();
        } catch (SQLException failure) {
            throw settings.cannotConnect(failure, false);
        }
    }

    @Override
    public RunLock lock(ConnectionSettings settings, RunLock.Claim claim) {
        Session session = connect(settings);
        try {
            return new Lease(session, claim, settings).acquire();
        } catch (RuntimeException failure) {
            try (session) {
                if (failure instanceof DatabaseException refusal && refusal.kind() == DatabaseException.Kind.REJECTED) {
                    refuseUnknownCatalog(session);
                }
            }
            throw failure;
        }
    }

    private static void refuseUnknownCatalog(Session session) {
        String catalog = session.dialect().database();
        Set<String> catalogs = session.lookUp("select catalog_name from system.metadata.catalogs").stream()
                .map(row -> row.text(0))
                .collect(toSet());
        if (!catalogs.contains(catalog)) {
            throw new WarehouseException(
                    "Trino shows this user no catalog named '" + catalog + "'",
                    Spelling.suggest(catalog, catalogs, "check warehouse.url"));
        }
    }
}
