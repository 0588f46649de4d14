"""Simulates the firm's year: its clients, contracts, invoices, payments and expenses."""
