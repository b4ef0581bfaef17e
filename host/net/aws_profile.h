/* The files in which Amazon's tools keep credentials and settings. */
#ifndef WB_HOST_NET_AWS_PROFILE_H
#define WB_HOST_NET_AWS_PROFILE_H

/* The value of `key` under the heading [section], or under [profile section] as the file of settings has it.
 * The last one counts. Returns NULL if there is none or it is empty. The caller frees it. */
char *wb_aws_profile_value(const char *text, const char *section, const char *key);

#endif
