package dev.sqlwarehouse.template.freemarker;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.ProjectSource;
import dev.sqlwarehouse.template.TemplateLimits;
import dev.sqlwarehouse.template.TimeBudget;
import dev.sqlwarehouse.template.WarehouseAccess;
import freemarker.cache.TemplateLoader;
import freemarker.core.Environment;
import freemarker.core.TemplateClassResolver;
import freemarker.core.TemplateNumberFormat;
import freemarker.core.TemplateNumberFormatFactory;
import freemarker.core._CoreAPI;
import freemarker.template.Configuration;
import freemarker.template.Template;
import freemarker.template.TemplateExceptionHandler;
import freemarker.template.TemplateHashModel;
import freemarker.template.TemplateModelException;
import freemarker.template.TemplateNumberModel;
import freemarker.template.Version;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sets FreeMarker up to write SQL, with no locale, no Java classes, no files outside the project, and hard limits. */
final class Sandbox {
    static final Version VERSION = Configuration.VERSION_2_3_34;

    private static final int STACK_BYTES = 4 << 20;

    private final Configuration configuration = new Configuration(VERSION);
    // Some of FreeMarker's loops ignore interrupts, so templates run on threads that can be left behind.
    private final ExecutorService workers =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                var thread = new Thread(null, task, "warehouse-template", STACK_BYTES);
                thread.setDaemon(true);
                return thread;
            });
    private final AtomicReference<@Nullable WarehouseException> timeout = new AtomicReference<>();

    Sandbox(ProjectSource source) {
        configuration.setTemplateLoader(new IncludedFiles(source));
        configuration.setDefaultEncoding("UTF-8");
        configuration.setLocalizedLookup(false);
        configuration.setRecognizeStandardFileExtensions(false);
        configuration.setLocale(Locale.ROOT);
        configuration.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
        configuration.setCustomNumberFormats(Map.of("sql", new PlainNumbers()));
        configuration.setNumberFormat("@sql");
        configuration.setBooleanFormat("c");
        configuration.setDateFormat("yyyy-MM-dd");
        configuration.setTimeFormat("HH:mm:ss");
        configuration.setDateTimeFormat("yyyy-MM-dd HH:mm:ss.SSS");
        configuration.setInterpolationSyntax(Configuration.DOLLAR_INTERPOLATION_SYNTAX);
        configuration.setNewBuiltinClassResolver(TemplateClassResolver.ALLOWS_NOTHING_RESOLVER);
        configuration.setObjectWrapper(TemplateValues.WRAPPER);
        configuration.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
        configuration.setLogTemplateExceptions(false);
        configuration.setWrapUncheckedExceptions(true);
        configuration.setFallbackOnNullLoopVariable(false);
        // Stripping would join lines, and with them SQL words, and would shift the lines that errors name.
        configuration.setWhitespaceStripping(false);
    }

    static void warmUp() {
        try {
            new Template("", "<#if a?has_content>${b(1)}</#if>", new Configuration(VERSION)).getName();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    Template parse(String name, String text) throws IOException {
        var template = new Template(name, text, configuration);
        _CoreAPI.addThreadInterruptedChecks(template);
        return template;
    }

    /**
     * Renders a template; the cause of an {@link ExecutionException} is what stopped it. Once one has passed the time
     * limit all others are refused with the same problem, so a looping macro is waited for once. That is not so
     * for one that reads the {@code warehouse}, whose loop may be of that night's rows.
     */
    void process(Template template, TemplateHashModel model, Location origin, Optional<WarehouseAccess> warehouse)
            throws ExecutionException {
        WarehouseException earlier = timeout.get();
        if (earlier != null) {
            throw earlier;
        }
        var worker = new CompletableFuture<Thread>();
        Future<?> rendering = workers.submit(() -> {
            worker.complete(Thread.currentThread());
            template.process(model, Writer.nullWriter());
            return template;
        });
        try {
            await(
                    rendering,
                    worker::join,
                    () -> warehouse.map(WarehouseAccess::waited).orElse(Duration.ZERO));
        } catch (TimeoutException endless) {
            rendering.cancel(true);
            var refusal = TemplateLimits.tooSlow(origin);
            if (warehouse.isPresent()) {
                throw refusal;
            }
            timeout.compareAndSet(null, refusal);
            throw requireNonNull(timeout.get());
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
            throw new WarehouseException(origin, "rendering was interrupted", "");
        }
    }

    private static void await(Future<?> rendering, Supplier<Thread> worker, Supplier<Duration> waited)
            throws ExecutionException, InterruptedException, TimeoutException {
        var budget = new TimeBudget();
        Duration before = waited.get();
        while (true) {
            try {
                rendering.get(250, TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException late) {
                if (budget.isSpentBy(worker.get(), waited.get().minus(before))) {
                    throw late;
                }
            }
        }
    }

    /** Loads what {@code <#include>} and {@code <#import>} can reach. */
    private record IncludedFiles(ProjectSource source) implements TemplateLoader {
        @Override
        public @Nullable Object findTemplateSource(String path) throws IOException {
            return source.include(path).orElse(null);
        }

        @Override
        public long getLastModified(Object text) {
            return -1;
        }

        @Override
        public Reader getReader(Object text, String encoding) {
            return new StringReader((String) text);
        }

        @Override
        public void closeTemplateSource(Object text) {}
    }

    private static final class PlainNumbers extends TemplateNumberFormatFactory {
        @Override
        public TemplateNumberFormat get(String parameters, Locale locale, Environment environment) {
            return new TemplateNumberFormat() {
                @Override
                public String formatToPlainText(TemplateNumberModel number) throws TemplateModelException {
                    return TemplateValues.print(number);
                }

                @Override
                public boolean isLocaleBound() {
                    return false;
                }

                @Override
                public String getDescription() {
                    return "plain digits";
                }
            };
        }
    }
}
