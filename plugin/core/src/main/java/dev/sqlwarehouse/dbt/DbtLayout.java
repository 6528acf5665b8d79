package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.ProjectReader;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.dbt.context.BaseNames;
import dev.sqlwarehouse.dbt.context.DocBlocks;
import dev.sqlwarehouse.dbt.context.MacroLibrary;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.context.SharedGraph;
import dev.sqlwarehouse.dbt.context.YamlContext;
import dev.sqlwarehouse.dbt.project.DbtConfig;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.Descriptions;
import dev.sqlwarehouse.dbt.project.NodeFiles;
import dev.sqlwarehouse.dbt.project.NodeNames;
import dev.sqlwarehouse.dbt.project.Packages;
import dev.sqlwarehouse.dbt.project.PropertyFile;
import dev.sqlwarehouse.dbt.project.SourceEntries;
import dev.sqlwarehouse.dbt.project.TestEntries;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.Declarations;
import dev.sqlwarehouse.project.ProjectDirectory;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.Templates;
import dev.sqlwarehouse.template.freemarker.FreeMarker;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads a dbt project and its installed packages. {@code profile} has what templates may see of the connection's settings. */
record DbtLayout(Path directory, BaseNames base, Mapping profile, Mapping fileVars, DbtLabels labels)
        implements ProjectReader {
    @Override
    public Contents read(CompileSettings settings, Problems problems) {
        Instant now = settings.runStartedAt();
        Mapping target = target(settings);
        Packages packages = packages(DbtYaml.withLists(settings.vars()), target, now);
        packages.all().forEach(home -> home.refuseUnknownKeys(problems));
        var configs =
                new DbtConfig(settings.dialect(), base.notes(), base.flags().given());
        var descriptions =
                new Descriptions(packages, new TestEntries(packages, configs), settings.dialect(), base.notes());
        var unnamed = new ProjectContext(
                packages,
                new MacroLibrary(packages, settings.dialect().engine(), problems),
                new DocBlocks(packages, problems),
                new NodeNames(packages.root(), List.of(), Map.of(), node -> true, problems),
                base.renewed(),
                settings.dialect(),
                target,
                descriptions.tests(),
                new SourceEntries(descriptions),
                new SharedGraph());
        List<PropertyFile> files = new ArrayList<>();
        for (DbtPackage home : packages.all()) {
            YamlContext yaml = unnamed.yamlOf(home, now);
            List<DbtPackage.Entry> own = home.allFiles(".yml", ".yaml").stream()
                    .filter(file -> !file.endsWith("/" + DbtPackage.DESCRIPTOR))
                    .toList();
            files.addAll(problems.attemptEach(own, file -> PropertyFile.read(home, file, yaml::render, base.notes())));
        }

        files.forEach(file -> problems.check(
                () -> file.document().mappings("models").forEach(model -> descriptions.warnIfDeprecated(model, now))));
        var nodes = new NodeFiles(packages, files, descriptions, configs, problems);
        var names = new NodeNames(
                packages.root(),
                nodes.nodes(),
                nodes.latestVersions(),
                node -> TrialScope.isEnabled(node, templates(unnamed, settings, problems), now),
                problems);
        ProjectContext project = unnamed.with(names);
        labels.follow(project);
        return new Contents(
                names.all().stream().map(DbtNode::draft).toList(),
                declarations(files, descriptions, project.sources().read(files, problems), problems),
                packages.all().stream().map(DbtPackage::settings).toList(),
                nodes.seeds(),
                path -> Mapping.empty(Location.NONE),
                templates(project, settings, problems),
                (vars, environment) -> templates(project.overridden(vars, environment), settings, problems),
                new DbtConventions(project, files, settings.places().isSandbox(), now));
    }

    private Mapping target(CompileSettings settings) {
        Mapping target = profile;
        String database = settings.dialect().database();
        for (Map.Entry<String, String> field : new TreeMap<>(Map.of(
                        "name",
                        settings.target(),
                        "target_name",
                        settings.target(),
                        "schema",
                        settings.schema(),
                        "type",
                        settings.dialect().engine(),
                        "database",
                        database,
                        "dbname",
                        database))
                .entrySet()) {
            target = DbtYaml.with(target, field.getKey(), field.getValue());
        }
        return target;
    }

    private Packages packages(Mapping given, Mapping target, Instant now) {
        Map<String, Py> names = Map.of("target", PyValues.of(target));
        var root =
                new DbtPackage(directory, "", YamlContext.of(base, now, fileVars.overriddenBy(given), names)::render);
        return new Packages(
                root,
                // As in dbt, no var reaches a package's own dbt_project.yml.
                root.installed(YamlContext.of(base, now, Mapping.empty(Location.NONE), names)::render),
                root.settings().mapping("vars").overriddenBy(fileVars),
                given);
    }

    private static Declarations declarations(
            List<PropertyFile> files, Descriptions descriptions, List<Mapping> sources, Problems problems) {
        List<Mapping> documents = new ArrayList<>(
                List.of(Mapping.empty(Location.NONE).with("sources", DbtYaml.list(Location.NONE, sources))));
        for (PropertyFile file : files) {
            Mapping listed = file.document().filter(Set.of("unit_tests", "exposures", "pipes", "streams")::contains);
            problems.check(() -> documents.add(DbtYaml.each(
                    DbtYaml.each(listed, "unit_tests", test -> descriptions.unitTest(test, file)),
                    "exposures",
                    descriptions::exposure)));
        }
        return new Declarations(documents, problems);
    }

    private Templates templates(ProjectContext project, CompileSettings settings, Problems problems) {
        Packages packages = project.packages();
        Map<String, String> environment = project.base().environment();
        Optional<Templates> freeMarker = Optional.empty();
        if (packages.all().stream().anyMatch(home -> !home.allFiles(".ftl").isEmpty())) {
            List<TextFile> macros = problems.attemptEach(
                    packages.all().stream()
                            .flatMap(home -> home.files(DbtPackage.Folder.MACROS, ".ftl").stream())
                            .toList(),
                    DbtPackage.Entry::read);
            freeMarker = Optional.of(new FreeMarker()
                    .open(
                            new ProjectDirectory(directory, List.of()),
                            macros,
                            settings.globals(packages.vars(packages.root()), environment),
                            problems));
        }
        return new DbtTemplates(
                project, settings.runStartedAt(), settings.globals(packages.everyValue(), environment), freeMarker);
    }
}
