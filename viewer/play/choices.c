#include "viewer/play/choices.h"

#include "level/model.h"
#include "viewer/menus/title.h"
#include "viewer/play/adjust.h"

void wb_app_recall_choices(wb_app *app) {
    const char *const *choices = app->menus.settings.choices;
    wb_request *flags = &app->options.content.flags;
    if (choices[WB_CHOICE_DIFFICULTY] && flags->difficulty == WB_NOT_GIVEN)
        flags->difficulty = wb_word_index(choices[WB_CHOICE_DIFFICULTY], wb_difficulty_names);
    if (!flags->recipe)
        flags->recipe = choices[WB_CHOICE_RECIPE];
    if (choices[WB_CHOICE_LOOK])
        app->picked_look = wb_copy_text(choices[WB_CHOICE_LOOK]);
}

void wb_app_refresh_offers(wb_app *app) {
    const wb_content_request *wanted = wb_reloader_wanted(app->reloader);
    const char *recipe = wanted->flags.recipe;
    if (recipe && wb_name_index(recipe, wb_choice_names(WB_CHOICE_RECIPE)) < 0)
        app->own_recipe = recipe;
    wb_title_extras extras = {
        .look = wb_look_watcher_chosen(app->look_watcher),
        .own_look = wb_look_watcher_last_file(app->look_watcher),
        .own_recipe = app->own_recipe,
    };
    wb_fill_offers(&app->menus, wanted, app->content, extras);
}

/* Only a built-in name is remembered, since a file may be gone by the next run. */
static void remember(wb_app *app, wb_title_choice choice, const char *name) {
    int index = wb_name_index(name, wb_choice_names(choice));
    if (index < 0 || !app->jukebox.remembers_choices)
        return;
    wb_error error;
    app->menus.settings.choices[choice] = wb_choice_names(choice)[index];
    if (!wb_save_choice(&app->menus.settings, choice, &error))
        wb_app_warn_unsaved(app, &error);
}

void wb_app_choose(wb_app *app, wb_title_choice choice, int place) {
    wb_app_refresh_offers(app);
    const wb_offers *offers = &app->menus.offers[choice];
    if (place < 0 || place >= offers->count || place == offers->chosen)
        return;
    char *name = wb_copy_text(offers->names[place]);
    remember(app, choice, name);
    if (choice == WB_CHOICE_LOOK) {
        wb_look_watcher_choose(app->look_watcher, name);
        free(app->picked_look);
        app->picked_look = name;
    } else {
        app->is_loading_choice = true;
        if (choice == WB_CHOICE_RECIPE)
            wb_reloader_ask_recipe(app->reloader, name);
        else
            wb_reloader_ask_difficulty(app->reloader, place);
        free(name);
    }
    wb_app_refresh_offers(app);
}
