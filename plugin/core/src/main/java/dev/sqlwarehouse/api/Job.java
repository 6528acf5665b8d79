package dev.sqlwarehouse.api;

import dev.sqlwarehouse.app.GoalRunner;
import dev.sqlwarehouse.app.Host;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Cancellation;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Represents one run of a goal. Give it its settings, which beat the project's, and then {@link #run} it. Only {@link #cancel} may be
 * called from another thread.
 */
public final class Job {
    private static final Duration LONGEST_WIND_UP = Duration.ofSeconds(20);

    private final Goal goal;
    private final Host host;
    private final Map<String, String> projectProperties;
    private final Map<String, String> properties = new HashMap<>();
    private final Cancellation cancellation = new Cancellation();
    private Listener listener = new Listener() {};
    private Optional<Writer> out = Optional.empty();
    private boolean endsWithJvm;

    Job(Goal goal, Host host, Map<String, String> projectProperties) {
        this.goal = goal;
        this.host = host;
        this.projectProperties = projectProperties;
    }

    /** Narrows the job to the nodes that a selector picks, such as {@code orders+} or {@code tag:reports}. */
    public Job select(String selector) {
        return set(Setting.SELECT, selector);
    }

    /** Gives a setting, as a command line does. A switch takes {@code "true"}. */
    public Job set(Setting setting, String value) {
        properties.put(setting.property(), value);
        return this;
    }

    /** Gives {@code var(name)} its value. */
    public Job var(String name, String value) {
        properties.put("var." + name, value);
        return this;
    }

    /** Gives vars as a YAML or JSON mapping, whose values may be lists and mappings too. */
    public Job vars(String yaml) {
        properties.put(Settings.VARS, yaml);
        return this;
    }

    /** Gives the arguments of the macro that {@link Goal#CALL} runs, as a YAML or JSON mapping. */
    public Job arguments(String yaml) {
        properties.put(Settings.ARGUMENTS, yaml);
        return this;
    }

    /** Gives settings, vars and arguments by the names that follow {@code -D} on Maven's command line. */
    public Job properties(Map<String, String> more) {
        properties.putAll(more);
        return this;
    }

    /** Has the job tell of its progress. Without a listener it is silent. */
    public Job listener(Listener one) {
        listener = one;
        return this;
    }

    /** Streams what a goal such as {@code show} prints to a writer, in place of keeping it for {@link JobResult#output}. */
    public Job output(Writer writer) {
        out = Optional.of(writer);
        return this;
    }

    /** Has a signal that ends the JVM cancel the job, and wait up to 20 seconds for it to wind up. */
    public Job cancelOnShutdown() {
        endsWithJvm = true;
        return this;
    }

    /**
     * Returns whether the project's folder exists.
     *
     * @throws GoalException if a setting is mistyped
     */
    public boolean hasSources() {
        try {
            return host.classPathFolder().isPresent()
                    || Files.isDirectory(new Settings(properties, projectProperties).directoryIn(host.baseDirectory()));
        } catch (WarehouseException failure) {
            throw new GoalException(failure, new JobResult(List.of(), ""), false);
        }
    }

    /**
     * Does the work on this thread and on others of its own, all of which have ended when it returns.
     *
     * @throws GoalException if it could not start, a node failed, or it was cancelled before its nodes were built. What was published stays.
     */
    public JobResult run() {
        var finished = new CountDownLatch(1);
        var hook = new Thread(() -> windUp(finished), "warehouse-shutdown");
        if (endsWithJvm) {
            Runtime.getRuntime().addShutdownHook(hook);
        }
        var runner = new GoalRunner(goal, host, listener, cancellation);
        var kept = new StringWriter();
        try {
            runner.run(Map.copyOf(properties), projectProperties, out.orElse(kept));
            return new JobResult(runner.results(), kept.toString());
        } catch (WarehouseException failure) {
            throw new GoalException(failure, new JobResult(runner.results(), kept.toString()), runner.hasStarted());
        } finally {
            finished.countDown();
            if (endsWithJvm && hook.getState() == Thread.State.NEW) {
                remove(hook);
            }
        }
    }

    private void windUp(CountDownLatch finished) {
        cancel();
        try {
            boolean unused = finished.await(LONGEST_WIND_UP.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean remove(Thread hook) {
        try {
            return Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            return false;
        }
    }

    /** Stops the running statements and skips what has not started. It returns at once, and may come before {@link #run}. */
    public void cancel() {
        cancellation.cancel();
    }
}
