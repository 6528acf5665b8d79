package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.compile.render.Conventions;
import dev.sqlwarehouse.compile.render.Drafts;
import dev.sqlwarehouse.compile.render.YamlScope;
import dev.sqlwarehouse.compile.render.YamlValues;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.Declarations;
import dev.sqlwarehouse.project.ProjectFiles;
import dev.sqlwarehouse.project.ProjectSource;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.TemplateLanguage;
import dev.sqlwarehouse.template.Templates;
import java.util.List;
import java.util.Map;

/** Reads a project in the plugin's own layout, whose folders have fixed names. */
public record OwnLayout(ProjectSource source, TemplateLanguage language) implements ProjectReader {
    @Override
    public Contents read(CompileSettings settings, Problems problems) {
        language.warmUp();
        ProjectFiles files = ProjectFiles.load(source, problems);
        Mapping vars = vars(files, settings, problems);
        Templates templates = language.open(source, files.macros(), settings.globals(vars, Map.of()), problems);
        List<Mapping> documents = files.yaml().stream()
                .map(document -> document.filter(key -> !key.equals("vars")))
                .map(document -> YamlValues.renderDocument(
                        document, templates, new YamlScope(settings.runStartedAt()), problems))
                .toList();
        var declarations = new Declarations(documents, problems);
        var drafts = new Drafts(settings.project(), files, declarations, problems);
        return new Contents(
                drafts.all(),
                declarations,
                documents,
                files.seeds(),
                drafts.defaults(Section.DATA_TESTS)::of,
                templates,
                (more, environment) -> language.open(
                        source, files.macros(), settings.globals(vars.overriddenBy(more), environment), problems),
                Conventions.OWN);
    }

    // A var's own value may use the environment, the target, and vars that are not templates themselves.
    private Mapping vars(ProjectFiles files, CompileSettings settings, Problems problems) {
        Mapping written = Declarations.vars(files.yaml(), problems)
                .filter(name -> !settings.vars().keys().contains(name));
        Mapping plain = written.filter(name ->
                !language.isTemplate(written.get(name).map(Value::canonical).orElse("")));
        Templates bare = language.open(
                source, List.of(), settings.globals(plain.overriddenBy(settings.vars()), Map.of()), problems);
        return YamlValues.renderDocument(written, bare, new YamlScope(settings.runStartedAt()), problems)
                .overriddenBy(settings.vars());
    }
}
