package dev.sqlwarehouse.template.freemarker;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.ModelPackage;
import dev.sqlwarehouse.project.ProjectSource;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.template.Binding;
import dev.sqlwarehouse.template.CommonFunctions;
import dev.sqlwarehouse.template.Globals;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.ScopeFunctions;
import dev.sqlwarehouse.template.SqlHelpers;
import dev.sqlwarehouse.template.SqlOutput;
import dev.sqlwarehouse.template.Templates;
import dev.sqlwarehouse.template.WarehouseAccess;
import dev.sqlwarehouse.template.WarehouseFunctions;
import freemarker.core.Environment;
import freemarker.core.ParseException;
import freemarker.template.SimpleScalar;
import freemarker.template.Template;
import freemarker.template.TemplateDirectiveModel;
import freemarker.template.TemplateException;
import freemarker.template.TemplateHashModel;
import freemarker.template.TemplateMethodModelEx;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses and renders a project's FreeMarker templates. */
@SuppressWarnings("deprecation") // FreeMarker tells of a macro only through its syntax tree
final class FreeMarkerTemplates implements Templates {
    static final String DRIVER = "(driver)";
    private static final Pattern SINGLE_EXPRESSION = Pattern.compile("\\$\\{([^{}>]+)}");
    private static final Pattern BARE_CALL =
            Pattern.compile("\\s+[$#]?[({]?\\s*((?:ref|source|stream)\\(\\s*['\"][^)]*\\))");
    private static final String CONFIG = "config";

    private static final Pattern CONFIG_TAG = Pattern.compile("(?s)<@config\\b.*?/>");
    // Released projects may test for a variable of their own under one of the later functions' names.
    private static final Pattern TESTED_NAME =
            Pattern.compile("(?<![\\w.])(columns|query|column_values)\\)?\\s*(?:\\?\\?|!(?!=)|\\?has_content)");

    private final Sandbox sandbox;
    private final Globals globals;
    private final TemplateSources sources;
    private final Map<String, freemarker.core.Macro> definitions = new HashMap<>();
    private final List<TextFile> macroTexts;
    private final Map<String, @Nullable TemplateModel> common = new HashMap<>();
    private final List<String> builtInNames = new ArrayList<>(ScopeFunctions.names());
    private final List<freemarker.template.Template> macroFiles = new ArrayList<>();
    private final Map<String, Location> macros = new HashMap<>();
    private final freemarker.template.Template driver;
    private final freemarker.template.Template macroCall;

    /** Holds a parsed template, to be rendered any number of times. */
    private record Parsed(freemarker.template.Template template, String text, Location origin) {}

    FreeMarkerTemplates(ProjectSource source, List<TextFile> macroTexts, Globals globals, Problems problems) {
        sandbox = new Sandbox(source);
        sources = new TemplateSources(source, globals);
        this.macroTexts = macroTexts;
        builtInNames.add(CONFIG);
        this.globals = globals;
        builtInNames.addAll(List.of("sql.now", "sql.today"));
        var models = new BindingModels(new SqlOutput());
        CommonFunctions.of(globals).forEach((name, binding) -> {
            common.put(name, models.of(binding));
            builtInNames.add(name);
            if (binding instanceof Binding.Namespace namespace) {
                namespace.members().keySet().forEach(member -> builtInNames.add(name + "." + member));
            }
        });
        driver = read("<@__render/>", Location.of(DRIVER)).template;
        macroCall = read("<#assign __called = .vars[__macro]?with_args(__arguments)><@__called/>", Location.of(DRIVER))
                .template;
        for (TextFile file : macroTexts) {
            problems.check(() -> addMacros(read(file.text(), file.location()).template, file, problems));
        }
    }

    private void addMacros(freemarker.template.Template template, TextFile file, Problems problems) {
        JinjaLeftovers.refuseDefinitionsIn(file);
        // The last definition wins, so packages' files run first. They arrive here after the project's.
        boolean packaged = ModelPackage.owning(file.path()).isPresent();
        macroFiles.add(packaged ? 0 : macroFiles.size(), template);
        sources.addMacroFile(template, file.text());
        for (Object key : template.getMacros().keySet()) {
            String name = key.toString();
            Location location = file.locate(Pattern.compile("<#(macro|function)\\s+" + Pattern.quote(name) + "\\b"));
            Location earlier = macros.putIfAbsent(name, location);
            definitions.putIfAbsent(
                    name, (freemarker.core.Macro) template.getMacros().get(key));
            if (packaged
                    && earlier != null
                    && ModelPackage.owning(earlier.path()).isEmpty()) {
                continue;
            }
            if (earlier != null) {
                problems.add(
                        location,
                        "'" + name + "' is already the name of the macro at " + earlier,
                        packaged ? "define it in your project, whose macro beats both" : "rename it");
            }
        }
    }

    @Override
    public Set<String> macroNames() {
        return macros.keySet();
    }

    @Override
    public boolean macroTakes(String macro, String parameter) {
        freemarker.core.Macro definition = definitions.get(macro);
        return definition != null
                && (definition.getCatchAll() != null
                        || List.of(definition.getArgumentNames()).contains(parameter));
    }

    @Override
    public String sourceOf(String text) {
        return sources.reachedFrom(text);
    }

    @Override
    public String reachedByComputedNames(String source) {
        return sources.reachedByComputedNames(source);
    }

    @Override
    public String withoutConfig(String text) {
        return CONFIG_TAG
                .matcher(TemplateSources.withoutComments(text))
                .replaceAll("")
                .strip();
    }

    @Override
    public Template parse(String text, Location origin) {
        Parsed parsed = read(text, origin);
        return scope -> run(parsed, scope, Map.of());
    }

    private Parsed read(String text, Location origin) {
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

    @Override
    public Sql renderMacro(String name, Mapping arguments, Scope scope) {
        if (requireNonNull(definitions.get(name)).isFunction()) {
            throw new WarehouseException(
                    requireNonNull(macros.get(name)),
                    "'" + name + "' is a function, and only a macro yields SQL here",
                    "define it with <#macro>");
        }
        return run(
                new Parsed(macroCall, "", arguments.location()),
                scope,
                Map.of(
                        "__macro",
                        new SimpleScalar(name),
                        "__arguments",
                        requireNonNull(TemplateValues.toModel(arguments))));
    }

    @Override
    public Value evaluate(Value.Scalar expression, Scope scope) {
        return interpolate(Value.Scalar.ofText(expression.location(), "${" + expression.text() + "}"), scope);
    }

    @Override
    public Value interpolate(Value.Scalar yaml, Scope scope) {
        JinjaLeftovers.refuseIn(yaml);
        if (!FreeMarker.hasMarks(yaml.text())) {
            return yaml;
        }
        Parsed whole = read(yaml.text(), yaml.location());
        Matcher single = SINGLE_EXPRESSION.matcher(yaml.text());
        List<Value> lists = new ArrayList<>();
        TemplateMethodModelEx keepList = arguments -> {
            lists.add(TemplateValues.toValue((TemplateModel) arguments.get(0), yaml.location()));
            return new SimpleScalar("");
        };
        Parsed parsed = single.matches()
                ? read(
                        "<#assign __v = " + single.group(1) + ">${__v?is_sequence?then(__keep(__v), __v)}",
                        yaml.location())
                : whole;
        String text = run(parsed, scope, Map.of("__keep", keepList)).text();
        return lists.isEmpty() ? Value.Scalar.ofText(yaml.location(), text) : lists.get(0);
    }

    @Override
    public void refuseUnrendered(Sql sql, List<Token> tokens, TextFile file) {
        JinjaLeftovers.refuseIn(sql.text(), tokens, file);
        for (Token token : tokens) {
            if (token.is("from") || token.is("join")) {
                Matcher call = BARE_CALL
                        .matcher(sql.text())
                        .region(token.end(), sql.text().length());
                if (call.lookingAt()) {
                    throw new WarehouseException(
                            sql.originAt(call.start(1)),
                            call.group(1) + " is not inside ${...}, so it would reach the database as SQL",
                            "write ${" + call.group(1) + "}");
                }
            }
        }
    }

    @Override
    public void refuseUnrendered(Value.Scalar value) {
        JinjaLeftovers.refuseIn(value);
    }

    private Sql run(Parsed parsed, Scope scope, Map<String, TemplateModel> extra) {
        var names = new Names(parsed, scope, extra);
        try {
            sandbox.process(driver, names, parsed.origin, scope.warehouse().filter(WarehouseAccess::isConnected));
            names.output.unprinted().forEach(scope::computedWith);
            return names.output.toSql();
        } catch (ExecutionException stopped) {
            throw TemplateErrors.ofRendering(
                    requireNonNull(stopped.getCause()),
                    parsed.origin,
                    Stream.concat(builtInNames.stream(), macros.keySet().stream())
                            .toList(),
                    scope.warehouse().filter(WarehouseAccess::wasAsked));
        }
    }

    /** Holds the top-level names of one rendering. */
    private final class Names implements TemplateHashModel {
        private final Parsed parsed;
        private final Scope scope;
        private final Map<String, TemplateModel> extra;
        private final SqlOutput output = new SqlOutput();

        Names(Parsed parsed, Scope scope, Map<String, TemplateModel> extra) {
            this.parsed = parsed;
            this.scope = scope;
            this.extra = extra;
        }

        @Override
        public @Nullable TemplateModel get(String name) throws TemplateModelException {
            return switch (name) {
                case CONFIG -> new ConfigDirective(scope, parsed.text);
                case "__render" -> (TemplateDirectiveModel) (environment, arguments, loop, body) -> render(environment);
                case "sql" ->
                    new BindingModels(output)
                            .withMore(requireNonNull(common.get(name)), SqlHelpers.ofClock(globals, scope));
                default ->
                    ScopeFunctions.lookUp(name, scope)
                            .map(new BindingModels(output)::of)
                            .orElseGet(() -> extra.containsKey(name)
                                    ? extra.get(name)
                                    : isTestedFor(name) ? null : common.get(name));
            };
        }

        private boolean isTestedFor(String name) {
            return WarehouseFunctions.OVERRIDABLE.contains(name)
                    && Stream.concat(Stream.of(parsed.text), macroTexts.stream().map(TextFile::text))
                            .anyMatch(text -> TESTED_NAME
                                    .matcher(text)
                                    .results()
                                    .anyMatch(test -> test.group(1).equals(name)))
                    && !Pattern.compile("\\b" + name + "\\s*\\(")
                            .matcher(sourceOf(parsed.text + extra.get("__macro")))
                            .find();
        }

        // Macro files run first, for their definitions; any text between these is not SQL.
        private void render(Environment environment) throws TemplateException, IOException {
            environment.setCustomState(Scope.class, scope);
            for (freemarker.template.Template macroFile : macroFiles) {
                environment.include(macroFile);
            }
            environment.setOut(new TracingWriter(output, environment, parsed.origin));
            environment.include(parsed.template);
        }

        @Override
        public boolean isEmpty() {
            return false;
        }
    }
}
