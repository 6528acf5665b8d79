package dev.sqlwarehouse.template;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.ModelPackage;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.Value;
import freemarker.core.Environment;
import freemarker.core.ParseException;
import freemarker.template.SimpleDate;
import freemarker.template.SimpleHash;
import freemarker.template.SimpleScalar;
import freemarker.template.Template;
import freemarker.template.TemplateDirectiveModel;
import freemarker.template.TemplateException;
import freemarker.template.TemplateHashModel;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Renders a project's templates with its macros in view. Not for use by several threads at once. */
public final class Templates implements AutoCloseable {
    static final String DRIVER = "(driver)";
    private static final Pattern SINGLE_EXPRESSION = Pattern.compile("\\$\\{([^{}>]+)}");
    private static final List<String> SCOPED_NAMES =
            List.of("ref", "source", "stream", "this", "is_incremental", "run_started_at", "config");

    private final Sandbox sandbox;
    private final Map<String, TemplateModel> common;
    private final List<Template> macroFiles = new ArrayList<>();
    private final Map<String, Location> macros = new HashMap<>();
    private final Template driver;
    private final Template macroCall;

    /** A parsed template, to be rendered any number of times. */
    public static final class Parsed {
        private final Template template;
        private final String text;
        private final Location origin;

        private Parsed(Template template, String text, Location origin) {
            this.template = template;
            this.text = text;
            this.origin = origin;
        }
    }

    public Templates(Path directory, List<TextFile> macroTexts, Globals globals, Problems problems) {
        sandbox = new Sandbox(directory);
        common = CommonFunctions.of(globals);
        driver = parse("<@__render/>", Location.of(DRIVER)).template;
        macroCall = parse("<#assign __called = .vars[__macro]?with_args(__arguments)><@__called/>", Location.of(DRIVER))
                .template;
        for (TextFile file : macroTexts) {
            problems.check(() -> addMacros(parse(file.text(), file.location()).template, file, problems));
        }
    }

    @SuppressWarnings("deprecation") // the only way to list a template's macros without running it
    private void addMacros(Template template, TextFile file, Problems problems) {
        Jinja.refuseDefinitionsIn(file);
        // The last definition wins, so packages' files run first. They arrive here after the project's.
        boolean packaged = ModelPackage.owning(file.path()).isPresent();
        macroFiles.add(packaged ? 0 : macroFiles.size(), template);
        for (Object key : template.getMacros().keySet()) {
            String name = key.toString();
            Location location = file.locate(Pattern.compile("<#(macro|function)\\s+" + Pattern.quote(name) + "\\b"));
            Location earlier = macros.putIfAbsent(name, location);
            if (packaged
                    && earlier != null
                    && ModelPackage.owning(earlier.path()).isEmpty()) {
                continue;
            }
            if (earlier != null || common.containsKey(name) || SCOPED_NAMES.contains(name)) {
                String owner = earlier == null ? "a built-in function" : "the macro at " + earlier;
                problems.add(
                        location,
                        "'" + name + "' is already the name of " + owner,
                        packaged && earlier != null
                                ? "define it in your project, whose macro beats both"
                                : "rename it");
            }
        }
    }

    public Set<String> macroNames() {
        return macros.keySet();
    }

    /** {@code origin} is the file, with the line on which the text starts if it is only part of it. */
    public Parsed parse(String text, Location origin) {
        try {
            return new Parsed(sandbox.parse(origin.path(), text), text, origin);
        } catch (ParseException broken) {
            throw TemplateErrors.of(broken, text, origin);
        } catch (StackOverflowError tooDeep) {
            throw new WarehouseException(origin, "the template nests past the limit of the Java stack", "flatten it");
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    public String render(Parsed template, Scope scope) {
        return run(template, scope, Map.of());
    }

    /** Renders a call of one of the project's macros with named arguments. */
    public String renderMacro(String name, Mapping arguments, Scope scope) {
        return run(
                new Parsed(macroCall, "", arguments.location()),
                scope,
                Map.of(
                        "__macro",
                        new SimpleScalar(name),
                        "__arguments",
                        requireNonNull(TemplateValues.toModel(arguments))));
    }

    /** Renders a string from YAML. One that is a single expression for a list gives that list. */
    public Value interpolate(Value.Scalar yaml, Scope scope) {
        Jinja.refuseIn(yaml);
        if (!yaml.text().contains("${") && !yaml.text().contains("<#")) {
            return yaml;
        }
        Parsed whole = parse(yaml.text(), yaml.location());
        Matcher single = SINGLE_EXPRESSION.matcher(yaml.text());
        List<Value> lists = new ArrayList<>();
        TemplateModel keepList = Call.textFunction("keep(list)", call -> {
            lists.add(TemplateValues.toValue(call.model(0), yaml.location()));
            return "";
        });
        Parsed parsed = single.matches()
                ? parse(
                        "<#assign __v = " + single.group(1) + ">${__v?is_sequence?then(__keep(__v), __v)}",
                        yaml.location())
                : whole;
        String text = run(parsed, scope, Map.of("__keep", keepList));
        return lists.isEmpty() ? Value.Scalar.ofText(yaml.location(), text) : lists.get(0);
    }

    private String run(Parsed parsed, Scope scope, Map<String, TemplateModel> extra) {
        try {
            return sandbox.process(driver, new Names(parsed, scope, extra), parsed.origin);
        } catch (ExecutionException stopped) {
            throw TemplateErrors.ofRendering(requireNonNull(stopped.getCause()), parsed.origin, knownNames());
        }
    }

    private List<String> knownNames() {
        List<String> names = new ArrayList<>(SCOPED_NAMES);
        names.addAll(macros.keySet());
        common.forEach((name, model) -> {
            names.add(name);
            if (model instanceof SimpleHash hash) {
                keysOf(hash).forEach(key -> names.add(name + "." + key));
            }
        });
        return names;
    }

    private static Set<?> keysOf(SimpleHash hash) {
        try {
            return hash.toMap().keySet();
        } catch (TemplateModelException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public void close() {
        sandbox.close();
    }

    /** The top-level names of one rendering. */
    private final class Names implements TemplateHashModel {
        private final Parsed parsed;
        private final Scope scope;
        private final Map<String, TemplateModel> extra;

        Names(Parsed parsed, Scope scope, Map<String, TemplateModel> extra) {
            this.parsed = parsed;
            this.scope = scope;
            this.extra = extra;
        }

        @Override
        public @Nullable TemplateModel get(String name) {
            return switch (name) {
                case "ref" -> Call.textFunction("ref(name)", call -> scope.ref(call.text(0)));
                case "source" ->
                    Call.textFunction("source(source, table)", call -> scope.source(call.text(0), call.text(1)));
                case "stream" -> Call.textFunction("stream(name)", call -> scope.stream(call.text(0)));
                case "this" -> new SimpleScalar(scope.self());
                case "is_incremental" ->
                    Call.function("is_incremental()", call -> TemplateValues.of(scope.isIncremental()));
                case "run_started_at" -> new SimpleDate(Date.from(scope.runStartedAt()), SimpleDate.DATETIME);
                case "config" -> new ConfigDirective(scope, parsed.text);
                case "__render" -> (TemplateDirectiveModel) (environment, arguments, loop, body) -> render(environment);
                default -> extra.containsKey(name) ? extra.get(name) : common.get(name);
            };
        }

        // Macro files run first, for their definitions; any text between these is not SQL.
        private void render(Environment environment) throws TemplateException, IOException {
            Writer output = environment.getOut();
            environment.setOut(Writer.nullWriter());
            for (Template macroFile : macroFiles) {
                environment.include(macroFile);
            }
            environment.setOut(output);
            environment.include(parsed.template);
        }

        @Override
        public boolean isEmpty() {
            return false;
        }
    }
}
