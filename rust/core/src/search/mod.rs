//! A bot that looks ahead, from public information alone.
