/* The untrusted half of the server's work: a subcommand that caps itself, dies with its parent and sees
 * only its folder. It reads in/task.json and the files beside that, and writes its results into out/.
 * Each line of its standard output is "progress SHARE", "done JSON" or "failed KIND JSON-TEXT". */
#ifndef WB_HTTP_JOBS_CHILD_MAIN_H
#define WB_HTTP_JOBS_CHILD_MAIN_H

#define WB_CHILD_COMMAND "work"

/* `words` are the folder and the parent's process id. Returns the exit status. */
int wb_run_child(char *const *words);

#endif
