package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.SessionSettings;
import io.trino.jdbc.TrinoConnection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds what an application had chosen on a Trino connection, most of which lives in the driver and not in {@code show session}. */
final class TrinoSessionSettings implements SessionSettings {
    private static final String APPLICATION = "ApplicationName";

    private final Session session;
    private final TrinoConnection connection;
    private final String driversZone;
    private final @Nullable String application;
    private final @Nullable String catalog;
    private final @Nullable String schema;
    private Optional<String> restoringZone = Optional.empty();

    TrinoSessionSettings(Session session, TrinoConnection connection) throws SQLException {
        this.session = session;
        this.connection = connection;
        this.driversZone = connection.getTimeZoneId();
        this.application = connection.getClientInfo().getProperty(APPLICATION);
        this.catalog = connection.getCatalog();
        this.schema = connection.getSchema();
    }

    /** Takes the application's zone and catalog off the connection. A zone from {@code set time zone} would override the driver's. */
    void setAside() {
        String zone = session.query("select current_timezone()").get(0).text(0);
        restoringZone = Optional.of("set time zone " + (zone.equals(driversZone) ? "local" : literal(zone)));
        session.execute("set time zone local");
        String own = session.dialect().database();
        session.run("-- use the URL's catalog", statement -> {
            connection.setCatalog(own);
            return own;
        });
    }

    @Override
    public String query() {
        return "show session";
    }

    @Override
    public String restoring(Row setting) {
        return setting.text(1).equals(setting.text(2))
                ? "reset session " + setting.text(0)
                : "set session " + setting.text(0) + " = "
                        + (setting.text(3).equals("varchar") ? literal(setting.text(1)) : setting.text(1));
    }

    @Override
    public boolean undoTheRest() throws SQLException {
        connection.setTimeZoneId(driversZone);
        connection.setClientInfo(APPLICATION, application);
        connection.setCatalog(catalog);
        connection.setSchema(schema);
        return restoringZone.map(session::tryToCleanUp).orElse(true);
    }
}
