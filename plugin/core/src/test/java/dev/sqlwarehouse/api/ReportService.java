package dev.sqlwarehouse.api;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

final class ReportService implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("reports");

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Warehouse warehouse;

    ReportService(DataSource pool) {
        warehouse = Warehouse.builder("shop")
                .sourcesOnClassPath("warehouse")
                .dataSource(pool)
                .build();
    }

    Future<?> refreshEvery(Duration interval) {
        return timer.scheduleWithFixedDelay(this::refresh, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    void refresh() {
        try {
            JobResult result = warehouse.job(Goal.BUILD).select("+tag:reports").run();
            result.nodes().forEach(node -> LOG.log(System.Logger.Level.DEBUG, node.name() + ": " + node.detail()));
        } catch (GoalException failure) {
            LOG.log(System.Logger.Level.ERROR, failure.getMessage());
        }
    }

    /** Interrupting its thread cancels a running job. */
    @Override
    public void close() {
        timer.shutdownNow();
    }
}
