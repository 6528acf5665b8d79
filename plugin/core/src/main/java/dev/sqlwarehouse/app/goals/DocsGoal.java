package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.lineage.ColumnCatalog;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.report.Artifacts;
import dev.sqlwarehouse.report.site.DocsSite;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Writes the site and dbt's catalog, with as much as the database can add. */
public record DocsGoal(ProjectLoader project, Connector connector, Artifacts artifacts, String selecting, Log log) {
    private static final int MOST_NAMED = 5;

    public void execute() {
        Manifest manifest = connector.warmingUp(project::manifest);
        DocsSite site = gather(manifest);
        Path page = site.write(
                artifacts.output(),
                connector.libraries(),
                project.settings().dialect().engine(),
                selecting,
                artifacts.generatedAt());
        artifacts.writeManifest(manifest);
        if (!site.lack().isEmpty()) {
            log.warn(site.lack());
        }
        site.faults().forEach(log::warn);
        reportLineage(manifest, site.columns());
        log.info("Wrote " + page.toAbsolutePath().normalize().toUri());
    }

    private DocsSite gather(Manifest manifest) {
        try (Database database = connector.read()) {
            return connects(database)
                    ? database.withSession(session -> {
                        artifacts.writeCatalog(manifest, session);
                        return DocsSite.withDatabase(manifest, session, connector.stateSchema());
                    })
                    : DocsSite.withoutDatabase(manifest);
        }
    }

    private boolean connects(Database database) {
        try {
            database.withSession(Session::version);
            return true;
        } catch (WarehouseException unreachable) {
            log.warn(unreachable.getMessage());
            return false;
        }
    }

    private void reportLineage(Manifest manifest, ColumnCatalog catalog) {
        List<ColumnCatalog.Entry> queried = catalog.all()
                .filter(column -> !manifest.node(column.id().node()).queries().isEmpty())
                .toList();
        List<String> unknown = queried.stream()
                .filter(column -> column.origin().isUnknown())
                .map(column -> manifest.node(column.id().node()).name())
                .toList();
        List<String> models = unknown.stream().distinct().sorted().toList();
        String where = String.join(", ", models.subList(0, Math.min(MOST_NAMED, models.size())))
                + (models.size() > MOST_NAMED ? " and " + (models.size() - MOST_NAMED) + " more" : "");
        log.info(String.format(
                Locale.ROOT,
                "Traced %,d of %s%s",
                queried.size() - unknown.size(),
                Spelling.count(queried.size(), "column"),
                models.isEmpty() ? "" : "; some are unknown in " + where));
    }
}
